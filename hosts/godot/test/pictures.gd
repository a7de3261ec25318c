# The conformance scenes and each preset's look. Mobile and Forward+ are held to the command's
# pictures, and Compatibility, which blends encoded values, to its own approved ones.
extends "res://game.gd"

var blends_encoded = RenderingServer.get_current_rendering_method() == "gl_compatibility"


func rows(path):
	var lines = FileAccess.get_file_as_string(repository + path).strip_edges().split("\n")
	return Array(lines).slice(1).map(func(line): return line.split("\t"))


func vector(text):
	var numbers = text.lstrip("[").split_floats(",")
	return Vector3(numbers[0], numbers[1], numbers[2])


func value(text, key):
	return RegEx.create_from_string("(?m)^%s = (\\[[^\\]]*\\]|.*)" % key).search(text).get_string(1)


func compare(title, folder, text, seconds, background):
	var environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color(background.x, background.y, background.z).linear_to_srgb()
	camera.environment = environment
	# Mobile's usual target has too few bits for the dark.
	get_viewport().use_hdr_2d = not blends_encoded
	Hazer.time = 0
	var node = add(Haze3D.new(), {effect = load(text), frees_itself = false})
	await still(seconds)
	var image = keep(await picture(), title)
	if blends_encoded:
		folder = "/tests/godot"
	var expected = Image.load_from_file("%s%s/%s.png" % [repository, folder, title])
	var wrong = fraction_wrong(image, expected, 3) if expected else 1.0
	check(wrong <= 0.001, "%s: %.2f%% of its pixels differ" % [title, 100 * wrong])
	node.free()
	await frames(1)
	Hazer.clear()
	get_viewport().use_hdr_2d = false


func test_the_linear_conformance_scenes_match():
	var cases = rows("/tests/conformance/cases.tsv")
	cases = cases.filter(func(row): return not row[0].ends_with("-gamma"))
	check(cases.size() == 24, cases.size())
	for row in cases:
		var path = "%s/tests/conformance/%s.toml" % [repository, row[0]]
		var text = FileAccess.get_file_as_string(path)
		var view = text.substr(text.find("[camera]"))
		look(vector(value(view, "position")), vector(value(view, "look_at")))
		camera.fov = float(value(view, "fov"))
		var background = vector(value(text, "background"))
		await compare(row[0], "/tests/conformance/expected", path, float(row[1]), background)


func test_each_preset_looks_as_approved():
	var views = rows("/tests/looks/views.tsv")
	check(views.size() >= 56, views.size())
	for row in views:
		var keys = JSON.parse_string(row[7]).map(
			func(key): return "{ time = %s, position = %s }" % [key[0], key.slice(1)]
		)
		var path = "path = [%s]\n" % ", ".join(keys) if keys else ""
		var text = "version = 1\n"
		for preset in [row[1], row[3]].filter(func(it): return it != ""):
			text += "[[objects]]\npreset = '%s'\nphase = 0\n%s" % [preset, path]
		look(vector(row[5]), vector(row[6]))
		var file = write("user://%s.toml" % row[0], text)
		await compare(row[0], "/tests/looks", file, float(row[2]), vector(row[4]))
