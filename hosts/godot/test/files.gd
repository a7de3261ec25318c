# Scene, effect and material files as resources.
extends "res://game.gd"

const GLOW = "version = 1\neffect = 'glow'\nbias = 1\non = 0\ncolor = %s\n"


func wait_for_a_save():
	var start = Time.get_ticks_msec()
	while Time.get_ticks_msec() - start < 600:
		await frames(1)
	await still()


func test_a_saved_file_shows_and_a_broken_one_keeps_the_last_look():
	var path = write("user://lamp.material.toml", GLOW % "[1, 0, 0]")
	add(Haze3D.new(), {effect = load(path), position = Vector3(0, 1.2, 0)})
	await still()
	check(mean(await picture()).x > 10, "it is not red")
	write(path, GLOW % "[0, 0, 1.0]")
	await wait_for_a_save()
	var blue = mean(await picture())
	check(blue.z > 10 and blue.x < 1, blue)
	write(path, GLOW % "'mauve-ish'")
	await wait_for_a_save()
	var said = take_output()
	check("user://lamp.material.toml:5" in said and said.count("Hazer:") == 1, said)
	check(mean(await picture()) == blue, "the last look is lost")


func test_a_file_that_is_broken_from_the_start_shows_once_it_is_mended():
	var path = write("user://barrel.effect.toml", "version = 1\npreset = 'campfier'\n")
	add(Haze3D.new(), {effect = load(path)})
	await still()
	check("barrel.effect.toml:2" in take_output() and await brightness() == 0, "no line")
	write(path, "version = 1\npreset = 'campfire' # Mended\n")
	await wait_for_a_save()
	check(await brightness() > 3, "it stays dark")


func test_a_file_loads_on_another_thread():
	var path = write("user://torch.effect.toml", "version = 1\npreset = 'torch'\n")
	ResourceLoader.load_threaded_request(path)
	check(ResourceLoader.load_threaded_get(path) is HazeEffect, "it is no effect")
