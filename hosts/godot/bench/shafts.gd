extends "res://timing.gd"
## Sun shafts against Forward+'s volumetric fog at its defaults, in the demo's hall.


func run() -> void:
	camera.free()
	sun.free()
	var scene: PackedScene = load("res://hall.tscn")
	var hall: Node = scene.instantiate()
	for haze: Node in hall.find_children("*", "Haze3D") + [hall.get_node("Help")]:
		haze.free()
	add_child(hall)
	var shafts: Node3D = hall.get_node("Sun/Shafts")
	environment = get_world_3d().environment
	await settle()
	var set_ups: Array[Callable] = [
		_show.bind(shafts, 0), _show.bind(shafts, 1), _show.bind(shafts, 2)
	]
	var times: Array[float] = await time_side_by_side(set_ups, 12)
	report("shafts", times[0], times[1], times[2])
	for which: int in 2:
		_show(shafts, which)
		await frames(30)
		await keep("shafts-hazer" if which == 0 else "shafts-volumetric-fog")


func _show(shafts: Node3D, which: int) -> void:
	shafts.visible = which == 0
	environment.volumetric_fog_enabled = which == 1
