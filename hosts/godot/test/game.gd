# What each suite is: a game with a camera and the engine's default settings.
extends Node3D

const SIDE = 192


# Any error or warning fails a test, unless that takes it.
class Output:
	extends Logger
	var lines = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		lines.append(code + rationale)


var camera = Camera3D.new()
var repository = OS.get_environment("HAZER_REPOSITORY")
var output = Output.new()
var problems = []
var checks = 0


func _ready():
	OS.add_logger(output)
	RenderingServer.set_default_clear_color(Color.BLACK)
	Hazer.time = 0
	Hazer.time_scale = 1
	Hazer.wind = Vector3.ZERO
	Hazer.ambient = Color(0, 0, 0, 0)
	Hazer.clear()
	add_child(camera)
	camera.fov = 50
	look(Vector3(0, 1.4, 4), Vector3(0, 1.2, 0))


func finish():
	OS.remove_logger(output)
	get_tree().paused = false
	return problems + output.lines + ([] if checks > 0 else ["it has checked nothing"])


func check(is_right, what):
	checks += 1
	if not is_right:
		problems.append("line %d: %s" % [get_stack()[1].line, what])


func take_output():
	var text = "\n".join(output.lines)
	output.lines.clear()
	return text


func look(from, at):
	camera.look_at_from_position(
		from, at, Vector3.UP if (at - from).cross(Vector3.UP) else Vector3.FORWARD
	)


func add(node, properties = {}, parent = self):
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func haze(preset, properties = {}, parent = self):
	return add(Haze3D.new(), properties.merged({preset = preset, phase = 0.0}), parent)


func black():
	var material = StandardMaterial3D.new()
	material.albedo_color = Color.BLACK
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return material


func box_mesh(size):
	var mesh = BoxMesh.new()
	mesh.size = size
	mesh.material = black()
	return mesh


func box(size, at):
	return add(MeshInstance3D.new(), {mesh = box_mesh(size), position = at})


func write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func frames(count):
	for frame in count:
		await get_tree().process_frame


func settle():
	var deadline = Time.get_ticks_msec() + 120000
	while Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
		if Hazer.is_ready():
			return
	problems.append("it has not become ready")


func still(seconds = 1.0):
	Hazer.time = seconds
	await frames(2)
	await settle()


func picture(viewport = get_viewport()):
	await RenderingServer.frame_post_draw
	var image = viewport.get_texture().get_image()
	if not viewport.use_hdr_2d:
		image.convert(Image.FORMAT_RGB8)
		return image
	var encoded = Image.create_empty(
		image.get_width(), image.get_height(), false, Image.FORMAT_RGB8
	)
	var half_step = Color(1, 1, 1, 0) * 0.5 / 255
	for y in image.get_height():
		for x in image.get_width():
			encoded.set_pixel(x, y, image.get_pixel(x, y).linear_to_srgb() + half_step)
	return encoded


# The mean of a part of the picture, which is given in fractions.
func mean(image, part = Rect2(0, 0, 1, 1)):
	var size = Vector2(image.get_size())
	var bytes = image.get_region(Rect2i(part.position * size, part.size * size)).get_data()
	var sum = Vector3.ZERO
	for at in range(0, bytes.size(), 3):
		sum += Vector3(bytes[at], bytes[at + 1], bytes[at + 2])
	return sum * 3 / bytes.size()


func brightness(part = Rect2(0, 0, 1, 1), viewport = get_viewport()):
	return mean(await picture(viewport), part).dot(Vector3.ONE) / 3


# The fraction of pixels that differ by more than that many steps.
func fraction_wrong(image, expected, steps):
	expected.convert(Image.FORMAT_RGB8)
	var ours = image.get_data()
	var theirs = expected.get_data()
	var wrong = 0
	for at in range(0, ours.size(), 3):
		var difference = (
			Vector3i(
				ours[at] - theirs[at], ours[at + 1] - theirs[at + 1], ours[at + 2] - theirs[at + 2]
			)
			. abs()
		)
		wrong += int(difference[difference.max_axis_index()] > steps)
	return 3.0 * wrong / ours.size()


func keep(image, title):
	var folder = "res://pictures/%s" % RenderingServer.get_current_rendering_method()
	DirAccess.make_dir_recursive_absolute(folder)
	image.save_png("%s/%s.png" % [folder, title])
	return image
