# Godot's own stereo interface. Mesa's software GL has no multiview, so this needs Vulkan.
extends "res://game.gd"


func test_a_multiview_pass_draws_it():
	var headset = XRServer.find_interface("Native mobile")
	headset.initialize()
	headset.k1 = 0
	headset.k2 = 0
	headset.eye_height = 1.2
	camera.free()
	add(XRCamera3D.new(), {}, add(XROrigin3D.new()))
	var torch = haze("torch", {position = Vector3(0, 1.1, -0.6)})
	get_viewport().use_xr = true
	await still()
	var lit = keep(await picture(), "headset")
	torch.hide()
	check(mean(lit).x > 2 and await brightness() == 0, mean(lit))
	get_viewport().use_xr = false
	headset.uninitialize()
