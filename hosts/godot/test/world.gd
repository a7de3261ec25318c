# What a level is made of stops smoke. These ask lines of sight, so they also run with no renderer.
extends "res://game.gd"

const WALL = Vector3(0.2, 12, 12)
const AT = Vector3(1, 0, 0)


# How much shows along a line through the smoke of a grenade, behind where a wall may be.
func clearness():
	await still(6)
	return Hazer.transmittance(Vector3(1.7, 1, -4), Vector3(1.7, 1, 4))


func check_that_it_stops_smoke(wall):
	haze("smoke-grenade", {frees_itself = false})
	var walled = await clearness()
	check(walled > 0.95, walled)
	wall.hide()
	await frames(20)
	var open = await clearness()
	check(open < 0.5, open)


func test_a_mesh_instance():
	await check_that_it_stops_smoke(box(WALL, AT))


func test_a_multi_mesh():
	var multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = box_mesh(Vector3(12, 12, 0.2))
	multimesh.instance_count = 2
	multimesh.buffer = (
		[1, 0, 0, 50, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1]
		+ [0, 0, 1, 1, 0, 1, 0, 0, -1, 0, 0, 0, 1, 1, 1, 1]
	)
	await check_that_it_stops_smoke(add(MultiMeshInstance3D.new(), {multimesh = multimesh}))


func test_a_grid_map():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, box_mesh(Vector3(0.2, 2, 2)))
	var grid = add(GridMap.new(), {mesh_library = library})
	for y in range(-3, 3):
		for z in range(-3, 3):
			grid.set_cell_item(Vector3i(0, y, z), 0)
	await check_that_it_stops_smoke(grid)


func test_csg_and_a_hole_that_is_cut_in_it():
	var wall = add(CSGBox3D.new(), {size = WALL, position = AT})
	haze("smoke-grenade", {frees_itself = false})
	check(await clearness() > 0.95, "it passes the wall")
	var cut = {size = Vector3(1, 8, 8), operation = CSGShape3D.OPERATION_SUBTRACTION}
	add(CSGBox3D.new(), cut, wall)
	await frames(20)
	check(await clearness() < 0.5, "it does not pass the hole")


func test_a_wall_that_moves_and_one_that_is_edited():
	var wall = box(WALL, AT + Vector3(20, 0, 0))
	haze("smoke-grenade", {frees_itself = false})
	check(await clearness() < 0.5, "it is stopped by nothing")
	wall.position = AT
	await frames(20)
	check(await clearness() > 0.95, "the move is missed")
	wall.mesh.size = Vector3.ONE * 0.1
	await frames(60)
	check(await clearness() < 0.5, "the edit is missed")


func test_glass_leaves_a_held_gun_and_the_ignored_stop_nothing():
	for kind in [BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR]:
		box(WALL, AT).mesh.material.transparency = kind
	var water = ShaderMaterial.new()
	water.shader = Shader.new()
	water.shader.code = "shader_type spatial; void fragment() { ALPHA = 0.5; }"
	box(WALL, AT).material_override = water
	box(WALL, AT).reparent(camera)
	var ignored = add(Node3D.new())
	ignored.add_to_group("hazer_ignore")
	box(WALL, AT).reparent(ignored)
	haze("smoke-grenade", {frees_itself = false})
	check(await clearness() < 0.5, "one of them stops it")


func test_a_bullet_opens_smoke():
	haze("smoke-grenade", {frees_itself = false})
	var before = await clearness()
	Hazer.blow_hole(Vector3(1.7, 1, -4), Vector3(1.7, 1, 4), 0.6, 2)
	Hazer.time = 6.3
	await frames(2)
	check(Hazer.transmittance(Vector3(1.7, 1, -4), Vector3(1.7, 1, 4)) > before + 0.3, before)
