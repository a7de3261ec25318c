# Runs each `test_` function of the named suites: godot --script run.gd -- SUITE[:FILTER]...
extends SceneTree


func _initialize():
	var failures = 0
	var count = 0
	for argument in OS.get_cmdline_user_args():
		var script = load("res://%s.gd" % argument.get_slice(":", 0))
		if script == null or not script.can_instantiate():
			quit(1)
			return
		var filter = argument.get_slice(":", 1) if ":" in argument else "test_"
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and filter in method.name:
				failures += int(not await run(script, method.name))
				count += 1
	print("%d tests on %s, %d failed" % [count, renderer(), failures])
	quit(int(failures > 0 or count == 0))


func renderer():
	var is_headless = DisplayServer.get_name() == "headless"
	return "no renderer" if is_headless else RenderingServer.get_current_rendering_method()


func run(script, test):
	var start = Time.get_ticks_msec()
	var game = script.new()
	root.add_child(game)
	await process_frame
	await game.call(test)
	var problems = game.finish()
	game.free()
	await process_frame
	var seconds = (Time.get_ticks_msec() - start) / 1000.0
	print("%s %s (%.1f s)" % ["ok    " if problems.is_empty() else "FAILED", test, seconds])
	for problem in problems:
		print("       ", problem)
	return problems.is_empty()
