# The demo, played by key events.
extends "res://game.gd"


func press(code):
	for is_down in [true, false]:
		var event = InputEventKey.new()
		event.physical_keycode = code
		event.pressed = is_down
		Input.parse_input_event(event)
		await frames(1)


func test_the_hall_has_shafts_fires_rain_and_a_grenade():
	var size = get_window().size
	get_window().size = Vector2i(800, 450)
	camera.free()
	var hall = add(load("res://hall.tscn").instantiate())
	await still()
	var whole = keep(await picture(), "hall")
	for path in ["Sun/Shafts", "Campfire", "Brazier", "Rain"]:
		hall.get_node(path).hide()
		check(fraction_wrong(await picture(), whole, 6) > 0.0005, path)
		hall.get_node(path).show()
		await still()
	await press(KEY_G)
	await still(4)
	keep(await picture(), "hall-grenade")
	var sight = Hazer.transmittance(Vector3(0.3, 1, 7), Vector3(0.3, 1, -9))
	check(sight < 0.2, sight)
	get_window().size = size
