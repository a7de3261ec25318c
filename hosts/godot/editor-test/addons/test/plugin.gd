# With `-- test`, it works the editor by pointer and keys, and reloads the extension.
@tool
extends EditorPlugin

const EXTENSION = "res://addons/hazer/hazer.gdextension"

var failures = 0


func _enter_tree():
	if "test" in OS.get_cmdline_user_args():
		run.call_deferred()


func check(is_right, what):
	print("%s %s" % ["ok    " if is_right else "FAILED", what])
	failures += int(not is_right)


func frames(count):
	for frame in count:
		await get_tree().process_frame


func picture():
	await frames(5)
	for frame in 2000:
		if Engine.get_singleton("Hazer").is_ready():
			break
		await frames(1)
	await frames(5)
	return EditorInterface.get_editor_viewport_3d().get_texture().get_image()


# The fraction of the picture that has flames of that hue.
func flames(image, hue):
	image.resize(160, 120, Image.INTERPOLATE_NEAREST)
	var count = 0
	for index in 160 * 120:
		var color = image.get_pixel(index % 160, floori(index / 160.0))
		count += int(color.v > 0.85 and color.s > 0.4 and absf(color.h - hue) < 0.07)
	return count / (160.0 * 120)


func click(control):
	for is_down in [true, false]:
		var event = InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = is_down
		event.position = control.get_global_rect().get_center()
		event.global_position = event.position
		Input.parse_input_event(event)
		await frames(2)


func press(code):
	for is_down in [true, false]:
		var event = InputEventKey.new()
		event.keycode = code
		event.pressed = is_down
		Input.parse_input_event(event)
		await frames(1)


func editor_of(property):
	var all = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	return all.filter(func(it): return it.get_edited_property() == property)[0]


func run():
	var files = EditorInterface.get_resource_filesystem()
	await frames(30)
	while files.is_scanning():
		await frames(1)
	check(files.get_file_type("res://brazier.effect.toml") == "HazeEffect", "an effect is a resource")
	check(files.get_file_type("res://other.toml") != "HazeEffect", "other TOML is not")

	EditorInterface.open_scene_from_path("res://fire.tscn")
	EditorInterface.set_main_screen_editor("3D")
	var first = await picture()
	check(first.get_data() != (await picture()).get_data(), "it plays in the viewport")
	check(flames(first, 0.08) > 0.003, "it is a fire")

	var fire = EditorInterface.get_edited_scene_root().get_node("Fire")
	EditorInterface.edit_node(fire)
	await frames(10)
	get_viewport().get_texture().get_image().save_png("res://editor.png")
	await click(editor_of("preset").find_children("*", "OptionButton", true, false)[0])
	for code in [KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_DOWN, KEY_ENTER]:
		await press(code)
	check(fire.preset == &"steam", "the inspector lists presets: %s" % fire.preset)
	check(flames(await picture(), 0.08) < 0.001, "the viewport follows it")

	fire.effect = load("res://brazier.effect.toml")
	check(flames(await picture(), 0.58) > 0.002, "it shows a file")
	var counts = []
	for reload in 3:
		check(GDExtensionManager.reload_extension(EXTENSION) == OK, "the extension reloads")
		check(flames(await picture(), 0.58) > 0.002, "it shows the file again")
		counts.append(Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED))
	# Godot names leaked objects when it quits.
	check(counts[2] <= counts[1], "that leaks no video memory: %s" % [counts])

	fire.effect = null
	fire.preset = &"muzzle-flash"
	await picture()
	await frames(60)
	check(is_instance_valid(fire) and fire.emitting, "a burst stays in the scene")
	get_tree().quit(failures)
