extends "res://town.gd"
## The CPU's time for each preset in the town: at its first use, and after 100 are added at once.


func run() -> void:
	_build()
	for preset: String in _preset_names():
		var start: int = Time.get_ticks_msec()
		_add_haze(preset, 110, 0)
		await settle()
		var first: int = Time.get_ticks_msec() - start
		for index: int in 100:
			_add_haze(preset, index, 0)
		var times: PackedFloat64Array = []
		var draws: int = 0
		for frame: int in 60:
			_look(frame)
			await frames(1)
			var cost: Dictionary = Hazer.get_frame_cost()
			times.append(cost["milliseconds"])
			draws = maxi(draws, type_convert(cost["draws"], TYPE_INT))
		var figures: Array = [preset, first, median(times), times[-1], draws]
		print("%s: the first after %d ms; median %.2f ms, worst %.2f; %d draws" % figures)
		for haze: Node in find_children("*", "Haze3D", false, false):
			haze.free()


func _preset_names() -> PackedStringArray:
	var haze: Haze3D = Haze3D.new()
	var names: String = ""
	for property: Dictionary in haze.get_property_list():
		if property["name"] == "preset":
			names = property["hint_string"]
	haze.free()
	return names.split(",")
