extends SceneTree
## Runs the named benchmarks: godot --script run.gd -- plume shafts town


func _initialize() -> void:
	for title: String in OS.get_cmdline_user_args():
		var script: GDScript = load("res://%s.gd" % title)
		var benchmark: Node = script.new()
		root.add_child(benchmark)
		await process_frame
		await benchmark.call("run")
		benchmark.free()
	quit()
