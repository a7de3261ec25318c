# Runs from the exported pack, where only the export can have put the texture's original.
extends Node3D


func _ready():
	for frame in 1000:
		await RenderingServer.frame_post_draw
		if Hazer.is_ready():
			break
	var image = get_viewport().get_texture().get_image()
	var middle = image.get_pixelv(image.get_size() / 2)
	var is_right = middle.g > 0.9 and middle.r < 0.5
	print("%s an exported material has its texture" % ("ok    " if is_right else "FAILED"))
	get_tree().quit(int(not is_right))
