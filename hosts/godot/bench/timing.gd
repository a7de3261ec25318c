extends Node3D
## What the benchmarks share.

var camera: Camera3D = Camera3D.new()
var environment: Environment = Environment.new()
var sun: DirectionalLight3D = DirectionalLight3D.new()


func _ready() -> void:
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color("39465a")
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.DIM_GRAY
	camera.environment = environment
	camera.fov = 50
	add_child(camera)
	add_child(sun)


func frames(count: int) -> void:
	for frame: int in count:
		await RenderingServer.frame_post_draw


func settle() -> void:
	await frames(2)
	while not Hazer.is_ready():
		await frames(1)


func picture() -> Image:
	await frames(1)
	return get_viewport().get_texture().get_image()


func keep(title: String) -> void:
	var image: Image = await picture()
	image.resize(640, 360, Image.INTERPOLATE_LANCZOS)
	image.save_png("res://%s.png" % title)


func median(values: PackedFloat64Array) -> float:
	values.sort()
	return values[values.size() >> 1]


## The milliseconds of a whole frame after each of these has been called. They take turns, so
## that a busy machine slows all alike.
func time_side_by_side(set_ups: Array[Callable], count: int) -> Array[float]:
	var times: Array[PackedFloat64Array] = []
	times.resize(set_ups.size())
	for turn: int in 5:
		for index: int in set_ups.size():
			set_ups[index].call()
			await frames(6)
			await picture()
			var start: int = Time.get_ticks_usec()
			await frames(count - 1)
			# Reading it waits for the GPU.
			await picture()
			times[index].append((Time.get_ticks_usec() - start) / 1000.0 / count)
	var medians: Array[float] = []
	medians.assign(times.map(median))
	return medians


func report(title: String, hazer: float, peer: float, bare: float) -> void:
	var figures: Array = [title, hazer, peer, bare, peer / hazer, (peer - bare) / (hazer - bare)]
	print("%s: hazer %.2f ms, peer %.2f, neither %.2f; ratio %.2f, less neither %.2f" % figures)
