extends "res://timing.gd"
## A lit plume against GPUParticles3D, with particles of the size that hides as much.


func run() -> void:
	camera.look_at_from_position(Vector3(0, 2, 7.5), Vector3(0, 2.6, 0))
	sun.look_at(Vector3(-0.5, -1, -0.8))
	var plume: Haze3D = Haze3D.new()
	plume.preset = &"plume"
	add_child(plume)
	await settle()
	var cover: float = await _cover()
	await keep("plume-hazer")
	for count: int in [25, 50]:
		for mode: BaseMaterial3D.ShadingMode in [
			BaseMaterial3D.SHADING_MODE_PER_VERTEX, BaseMaterial3D.SHADING_MODE_PER_PIXEL
		]:
			var peer: GPUParticles3D = _particles(count, mode)
			var card: QuadMesh = peer.draw_pass_1
			plume.hide()
			add_child(peer)
			for attempt: int in 4:
				card.size *= pow(cover / await _cover(), 0.7)
			var title: String = "plume-%d-per-%s" % [count, "vertex" if mode > 1 else "pixel"]
			print("%s: cover %.4f, peer's %.4f" % [title, cover, await _cover()])
			await keep(title)
			var set_ups: Array[Callable] = [
				_show.bind(plume, peer, 0), _show.bind(plume, peer, 1), _show.bind(plume, peer, 2)
			]
			var times: Array[float] = await time_side_by_side(set_ups, 60)
			report(title, times[0], times[1], times[2])
			peer.free()


func _show(plume: Node3D, peer: Node3D, which: int) -> void:
	plume.visible = which == 0
	peer.visible = which == 1


## The mean fraction of the picture that is hidden, from how it differs on two backgrounds.
func _cover() -> float:
	var usual: Color = environment.background_color
	var sum: float = 0
	for moment: int in 6:
		await frames(20)
		for grey: float in [1.0, 0.0]:
			environment.background_color = Color(grey, grey, grey)
			var image: Image = await picture()
			image.convert(Image.FORMAT_RGBF)
			image.resize(1024, 512)
			while image.get_height() > 1:
				image.shrink_x2()
			sum += (image.get_pixel(0, 0).b + image.get_pixel(1, 0).b) * (grey - 0.5)
	environment.background_color = usual
	return 1 - sum / 6


## Hazer's own billows, cut round.
func _puff() -> ImageTexture:
	var billows: Image = Image.load_from_file(
		OS.get_environment("HAZER_REPOSITORY") + "/tests/looks/pattern-billows.png"
	)
	var image: Image = Image.create_empty(128, 128, false, Image.FORMAT_RGBA8)
	for y: int in 128:
		for x: int in 128:
			var texel: Color = billows.get_pixel(x, y)
			var body: float = 1 - Vector2(x - 63.5, y - 63.5).length() / 64 - 0.35 * (1 - texel.a)
			image.set_pixel(x, y, Color(Color.WHITE.lerp(texel, 0.5), smoothstep(0, 0.45, body)))
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func _particles(count: int, mode: BaseMaterial3D.ShadingMode) -> GPUParticles3D:
	var surface: StandardMaterial3D = StandardMaterial3D.new()
	surface.shading_mode = mode
	surface.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	surface.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	surface.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	surface.billboard_keep_scale = true
	surface.vertex_color_use_as_albedo = true
	surface.albedo_texture = _puff()
	var card: QuadMesh = QuadMesh.new()
	card.size = Vector2(2, 2)
	card.material = surface

	var colors: GradientTexture1D = GradientTexture1D.new()
	colors.gradient = Gradient.new()
	colors.gradient.offsets = [0, 0.05, 0.3, 0.6, 1]
	colors.gradient.colors = [
		Color(1, 0.6, 0.1, 0),
		Color(1, 0.5, 0.1, 0.9),
		Color(0.5, 0.5, 0.5, 0.8),
		Color(0.55, 0.55, 0.55, 0.6),
		Color(0.6, 0.6, 0.6, 0)
	]
	var growth: CurveTexture = CurveTexture.new()
	growth.curve = Curve.new()
	growth.curve.add_point(Vector2(0, 0.35), 0, 1)
	growth.curve.add_point(Vector2(1, 1))
	var motion: ParticleProcessMaterial = ParticleProcessMaterial.new()
	motion.direction = Vector3.UP
	motion.spread = 6
	motion.gravity = Vector3.ZERO
	motion.initial_velocity_min = 1.3
	motion.initial_velocity_max = 1.5
	motion.angle_max = 360
	motion.color_ramp = colors
	motion.scale_curve = growth

	var particles: GPUParticles3D = GPUParticles3D.new()
	particles.amount = count
	particles.lifetime = 4
	particles.preprocess = 4
	particles.process_material = motion
	particles.draw_pass_1 = card
	return particles
