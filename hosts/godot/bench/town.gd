extends "res://timing.gd"
## The CPU's time for 200 effects in a level of 5,000 meshes, under a moving camera.

const PRESETS: Array[StringName] = [
	&"campfire",
	&"torch",
	&"plume",
	&"steam",
	&"ground-fog",
	&"spotlight",
	&"beacon",
	&"lantern",
	&"sparks",
	&"embers"
]


func run() -> void:
	_build()
	for index: int in 200:
		_add_haze(PRESETS[index % PRESETS.size()], index, 3.0 if index % 10 in [5, 6, 7] else 0.0)
	var start: int = Time.get_ticks_msec()
	await settle()
	print("town: ready after %d ms" % (Time.get_ticks_msec() - start))

	var times: PackedFloat64Array = []
	var draws: PackedFloat64Array = []
	for frame: int in 600:
		_look(frame)
		await frames(1)
		var cost: Dictionary = Hazer.get_frame_cost()
		times.append(cost["milliseconds"])
		draws.append(cost["draws"])
	var figures: Array = [median(times), times[590], times[599], median(draws)]
	print("town: median %.2f ms, 99th percentile %.2f, worst %.2f; %d draws" % figures)
	await keep("town")
	get_window().size = Vector2i(1280, 720)


func _build() -> void:
	get_window().size = Vector2i(320, 180)
	sun.look_at(Vector3(-0.5, -1, -0.8))
	_add_box(Vector3(300, 1, 300), Vector3(0, -0.5, 0))
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 1
	for index: int in 4999:
		var size: Vector3 = Vector3(1.5, random.randf_range(0.5, 3), 1.5)
		_add_box(size, Vector3(index % 71 * 4 - 140, size.y / 2, floori(index / 71.0) * 4 - 140))
	_look(0)


func _add_haze(preset: StringName, index: int, height: float) -> Haze3D:
	var haze: Haze3D = Haze3D.new()
	haze.preset = preset
	haze.position = Vector3(index % 17 * 8 - 62, height, floori(index / 17.0) * 8 - 46)
	add_child(haze)
	return haze


func _look(frame: int) -> void:
	var from: Vector3 = Vector3(0, 7, 50).rotated(Vector3.UP, frame * 0.003)
	camera.look_at_from_position(from, Vector3.ZERO)


func _add_box(size: Vector3, at: Vector3) -> void:
	var box: MeshInstance3D = MeshInstance3D.new()
	box.mesh = get_meta(&"box") if has_meta(&"box") else BoxMesh.new()
	set_meta(&"box", box.mesh)
	box.transform = Transform3D(Basis.from_scale(size), at)
	add_child(box)
