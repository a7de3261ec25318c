# Haze3D, the nodes of lit air, and the singleton, as a game uses them.
extends "res://game.gd"

const LEFT = Rect2(0, 0, 0.5, 1)
const RIGHT = Rect2(0.5, 0, 0.5, 1)


func test_a_new_node_shows_and_moves_with_no_set_up():
	Hazer.play()
	add(Haze3D.new())
	await settle()
	var first = await picture()
	await frames(10)
	check(mean(first).x > 5 and mean(first).x > 1.5 * mean(first).z, mean(first))
	check(fraction_wrong(await picture(), first, 8) > 0.01, "it stands still")


func test_visibility_layers_and_freeing_take_effect_at_once():
	camera.cull_mask = 1
	var holder = add(Node3D.new())
	var fire = haze("campfire", {}, holder)
	await still()
	var shown = await brightness()
	check(shown > 3, shown)
	for change in [
		[holder, "visible", false, true], [fire, "layers", 2, 1], [camera, "cull_mask", 2, 1]
	]:
		change[0].set(change[1], change[2])
		check(await brightness() == 0, change)
		change[0].set(change[1], change[3])
		await frames(2)
		check(absf(await brightness() - shown) < 0.3, change)
	fire.free()
	check(await brightness() == 0, "it is still there")
	check(camera.cull_mask == 1, "the camera's own mask has changed")


func test_colour_size_and_strength():
	var fire = haze("torch", {position = Vector3(0, 1, 2)})
	await still()
	var plain = await brightness()
	fire.size = 2
	await still()
	var large = await brightness()
	check(large > 2.5 * plain, [large, plain])
	fire.color = Color(0.1, 0.4, 1)
	await still()
	var blue = mean(await picture())
	check(blue.z > 1.5 * blue.x, blue)
	fire.color = Color.WHITE
	fire.strength = 0.2
	await still(5)
	check(await brightness() < 0.6 * large, "it burns as before")


func test_a_burst_plays_from_its_start_says_so_and_frees_itself():
	Hazer.play()
	var flash = add(OmniLight3D.new())
	var blast = haze("explosion", {light = flash, light_energy = 8})
	var ends = []
	blast.finished.connect(func(): ends.append(Hazer.transmittance(Vector3.ZERO, Vector3.ONE)))
	var peak = 0
	Hazer.time_scale = 3
	for frame in 2000:
		await frames(1)
		peak = maxf(peak, flash.light_energy if frame > 0 else 0.0)
		if not is_instance_valid(blast):
			break
	check(ends.size() == 1 and not is_instance_valid(blast), ends)
	check(peak > 3 and flash.light_energy == 0, [peak, flash.light_energy])
	check(flash.light_color.b < flash.light_color.r, flash.light_color)


func test_a_kept_burst_plays_again():
	Hazer.play()
	var flash = haze("muzzle-flash", {frees_itself = false, position = Vector3(0, 1.2, 3)})
	for start in [func(): pass, flash.restart, func(): flash.emitting = true]:
		start.call()
		var peak = 0
		while flash.emitting:
			peak = maxf(peak, await brightness())
		check(peak > 1, peak)
		await frames(2)


func test_a_fire_dies_down_is_lit_again_and_goes():
	var fire = haze("campfire")
	var ends = []
	fire.finished.connect(func(): ends.append(true))
	await still()
	fire.emitting = false
	await frames(2)
	await still(20)
	check(await brightness() == 0 and ends.size() == 1, ends)
	fire.emitting = true
	await frames(2)
	await still(30)
	check(await brightness() > 3, "it has stayed out")
	fire.put_out_and_free()
	await frames(2)
	await still(60)
	check(not is_instance_valid(fire) and ends.size() == 2, ends)


func test_pause_and_time_scales_hold_the_clock():
	haze("campfire")
	Hazer.play()
	await settle()
	for case in [[1.0, 1.0, false, 0.5], [0.5, 0.5, false, 0.125], [1.0, 1.0, true, 0.0]]:
		Engine.time_scale = case[0]
		Hazer.time_scale = case[1]
		get_tree().paused = case[2]
		await frames(2)
		var start = Hazer.time
		await frames(30)
		check(absf(Hazer.time - start - case[3]) < 0.01, [case, Hazer.time - start])
	var paused = await picture()
	await frames(5)
	check(fraction_wrong(await picture(), paused, 0) == 0, "it moves in a pause")


func viewport(from, properties = {}):
	var always = {size = Vector2i(96, 96), render_target_update_mode = SubViewport.UPDATE_ALWAYS}
	var added = add(SubViewport.new(), always.merged(properties))
	add(Camera3D.new(), {fov = 50}, added).look_at_from_position(from, Vector3(0, 1.2, 0))
	return added


func test_each_half_of_a_split_screen_has_its_own_view():
	haze("campfire", {position = Vector3(0.9, 0, 0)})
	var front = viewport(Vector3(0, 1.4, 4))
	var back = viewport(Vector3(0, 1.4, -4))
	var apart = viewport(Vector3(0, 1.4, 4), {own_world_3d = true})
	await still()
	check(await brightness(RIGHT, front) > 5 * await brightness(LEFT, front) + 1, "front")
	check(await brightness(LEFT, back) > 5 * await brightness(RIGHT, back) + 1, "back")
	check(await brightness(RIGHT, apart) == 0, "another world shows it")
	haze("campfire", {position = Vector3(-0.9, 0, 0)}, apart)
	await still()
	check(await brightness(LEFT, apart) > 5 * await brightness(LEFT, front) + 1, "its own")


func test_glass_is_sorted_among_effects():
	var pane = black()
	pane.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	box(Vector3(9, 9, 0.01), Vector3(0, 1, 0)).material_override = pane
	haze("torch", {position = Vector3(-0.6, 1, 1), size = 2})
	haze("torch", {position = Vector3(0.9, 1, -1), size = 2})
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		look(Vector3(0, 1, 4), Vector3(0, 1, 0))
		camera.projection = projection
		camera.size = 4
		await still()
		check(await brightness(LEFT) > 2, "the near one is behind it")
		check(await brightness(Rect2(0.6, 0, 0.4, 1)) == 0, "the far one is before it")


func test_smoke_takes_lights_the_sky_and_fog():
	haze("steam")
	var sun = add(DirectionalLight3D.new(), {light_color = Color.RED})
	await still()
	var color = mean(await picture())
	check(color.x > 3 and color.z < 0.3, color)
	sun.hide()
	var bulb = add(OmniLight3D.new(), {light_color = Color.GREEN, position = Vector3(1, 1.5, 1)})
	await still()
	color = mean(await picture())
	check(color.y > 3 and color.x < 0.3, color)
	bulb.hide()

	var sky = ProceduralSkyMaterial.new()
	for key in ["sky_top", "sky_horizon", "ground_bottom", "ground_horizon"]:
		sky.set(key + "_color", Color.BLUE)
	var environment = Environment.new()
	environment.sky = Sky.new()
	environment.sky.sky_material = sky
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	add(WorldEnvironment.new(), {environment = environment})
	await still()
	color = mean(await picture())
	check(color.z > 3 and color.x < 0.3, color)
	environment.fog_enabled = true
	environment.fog_light_color = Color.BLACK
	environment.fog_density = 0.7
	await still()
	check(mean(await picture()).z < 0.5 * color.z, "fog does not dim it")


func test_lights_show_their_air():
	var spot = add(SpotLight3D.new(), {position = Vector3(-1, 2.6, 0), light_color = Color.RED})
	spot.rotation_degrees.x = -90
	spot.spot_angle = 15
	add(SpotLightBeam3D.new(), {rings = true}, spot)
	var bulb = add(OmniLight3D.new(), {position = Vector3(1, 1, 0), light_color = Color.BLUE})
	add(OmniLightHaze3D.new(), {radius = 1.0}, bulb)
	await still()
	var image = await picture()
	check(mean(image, LEFT).x > 2 and mean(image, LEFT).z < 0.3, mean(image, LEFT))
	check(mean(image, RIGHT).z > 1 and mean(image, RIGHT).x < 0.3, mean(image, RIGHT))
	spot.light_energy = 0
	bulb.hide()
	check(await brightness() == 0, "the air outlasts its light")


func test_a_mesh_burns():
	haze("burning", {mesh = box_mesh(Vector3(3, 0.2, 0.2)), position = Vector3(0, 0.3, 0)})
	await still()
	for end in [0.1, 0.75]:
		check(await brightness(Rect2(end, 0.55, 0.15, 0.2)) > 20, end)


func test_a_warmed_up_burst_shows_in_its_first_frames():
	Hazer.play()
	Hazer.warm_up(["explosion"])
	await settle()
	haze("explosion")
	await frames(2)
	check(await brightness() > 5, "it is late")


func test_bad_values_give_errors_and_no_picture():
	var node = haze("campfier")
	await frames(2)
	check("no preset `campfier`" in take_output(), "a wrong name passes")
	node.preset = "campfire"
	await still()
	check(await brightness() > 3, "it does not recover")
	Hazer.time = NAN
	Hazer.wind = Vector3(INF, 0, 0)
	check(take_output().count("Hazer:") == 2, "wrong values pass")
	for key in ["size", "intensity", "strength", "speed", "sorting_offset"]:
		var usual = node.get(key)
		for wrong in [NAN, -1.0, 0.0, 1e30]:
			node.set(key, wrong)
			await frames(3)
		node.set(key, usual)
	await still()
	check(not "panic" in take_output(), "it panics")
	check(await brightness() > 3, "it does not recover")


func test_levels_that_come_and_go_leak_nothing():
	var counts = []
	for level in 4:
		var holder = viewport(Vector3(0, 1.4, 4), {own_world_3d = true})
		for parent in [holder, self]:
			var floor_node = add(MeshInstance3D.new(), {mesh = box_mesh(Vector3(9, 0.1, 9))}, parent)
			for preset in ["campfire", "rain", "spotlight"]:
				haze(preset, {}, floor_node)
		await still()
		for child in get_children().slice(1):
			child.free()
		await frames(10)
		var info = RenderingServer.get_rendering_info
		counts.append(
			[
				Performance.get_monitor(Performance.OBJECT_COUNT),
				info.call(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED),
				Hazer.get_frame_cost().draws
			]
		)
	check(counts[3] == counts[1] and counts[3][2] == 0, counts)


func test_a_budget_thins_a_crowd():
	for index in 20:
		haze("campfire", {position = Vector3(0, 0.6, 2.6 - 0.1 * index)})
	await still()
	var free = Hazer.get_frame_cost().draws
	var whole = mean(await picture()).x
	Hazer.max_layers = 1
	await still(5)
	var held = Hazer.get_frame_cost().draws
	var thinned = mean(await picture()).x
	check(held < 0.5 * free and thinned > 0.3 * whole, [held, free, thinned, whole])
	Hazer.max_layers = 0
