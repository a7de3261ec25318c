# What only a picture shows of the world.
extends "res://game.gd"


func test_the_sun_shines_through_a_window_and_not_through_a_shutter():
	var room = add(CSGBox3D.new(), {size = Vector3(10, 5, 10), position = Vector3(0, 2.3, 0)})
	room.material_override = black()
	for cut in [[Vector3(9.6, 4.6, 9.6), Vector3.ZERO], [Vector3(1, 1.5, 1.5), Vector3(-5, 1, -2)]]:
		var hole = {size = cut[0], position = cut[1], operation = CSGShape3D.OPERATION_SUBTRACTION}
		add(CSGBox3D.new(), hole, room)
	var sun = add(DirectionalLight3D.new())
	sun.look_at(Vector3(1, -0.4, 0))
	add(SunShafts3D.new(), {}, sun)
	await still()
	var lit = await brightness()
	check(lit > 3, lit)
	box(Vector3(0.1, 3, 3), Vector3(-5.1, 3.3, -2))
	await still(5)
	check(await brightness() < 0.05 * lit, "it shines through the shutter")


func test_a_loading_screen_takes_far_fewer_frames_than_play():
	var counts = []
	for warms_up in [false, true]:
		var level = add(Node3D.new())
		var file = GLTFDocument.new()
		var state = GLTFState.new()
		file.append_from_file(repository + "/tests/bake/hall.glb", state)
		var hall = file.generate_scene(state)
		for index in 6:
			add(hall.duplicate(), {position = Vector3(0, 0, 25 * index)}, level)
		hall.free()
		var sun = add(DirectionalLight3D.new(), {}, level)
		sun.look_at(Vector3(1, -0.4, 0))
		add(SunShafts3D.new(), {}, sun)
		if warms_up:
			Hazer.warm_up([])
		var start = Engine.get_process_frames()
		await settle()
		counts.append(Engine.get_process_frames() - start)
		level.free()
		await settle()
	check(counts[1] < counts[0] / 2, counts)


func test_a_roof_keeps_off_the_rain():
	Hazer.ambient = Color.GRAY
	haze("rain")
	await still()
	check(await brightness() > 0.1, "it is dry")
	box(Vector3(80, 0.2, 80), Vector3(0, 3, 0))
	await still(5)
	check(await brightness() == 0, "it rains indoors")


func test_a_skinned_figure_shades_a_beam_wherever_its_bones_take_it():
	var spot = add(SpotLight3D.new(), {position = Vector3(0, 3.5, 0), spot_angle = 12})
	spot.rotation_degrees.x = -90
	add(SpotLightBeam3D.new(), {}, spot)
	var skeleton = add(Skeleton3D.new())
	skeleton.add_bone("root")
	skeleton.set_bone_pose_position(0, Vector3(9, 0, 0))
	var arrays = box_mesh(Vector3.ONE * 0.7).get_mesh_arrays()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for vertex in arrays[Mesh.ARRAY_VERTEX]:
		arrays[Mesh.ARRAY_BONES].append_array([0, 0, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS].append_array([1, 0, 0, 0])
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var skin = Skin.new()
	skin.add_named_bind("root", Transform3D.IDENTITY)
	var figure = {mesh = mesh, skin = skin, skeleton = ^"..", material_override = black()}
	add(MeshInstance3D.new(), figure, skeleton)
	await still()
	var below = Rect2(0.3, 0.45, 0.4, 0.4)
	var open = await brightness(below)
	skeleton.set_bone_pose_position(0, Vector3(0, 2.3, 0))
	await still(3)
	var shaded = await brightness(below)
	check(open > 5 and shaded < 0.3 * open, [open, shaded])
