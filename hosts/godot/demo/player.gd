extends Camera3D
## Walks through the hall, and throws things.

## In metres a second, and in radians a pixel.
const WALKING_SPEED: float = 3.5
const TURN: float = 0.004
## What is thrown lands this many metres ahead.
const THROW: float = 8.0

@onready var flashlight: SpotLight3D = $Flashlight


func _ready() -> void:
	Hazer.wind = Vector3(0.8, 0, 0.3)
	Hazer.warm_up(["smoke-grenade", "explosion"])


func _process(delta: float) -> void:
	var step: Vector3 = basis * Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S))
	position += step.slide(Vector3.UP).normalized() * WALKING_SPEED * delta


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and motion.button_mask:
		rotation.y -= motion.relative.x * TURN
		rotation.x = clampf(rotation.x - motion.relative.y * TURN, -1.4, 1.4)
	var key: InputEventKey = event as InputEventKey
	if key and key.pressed and not key.echo:
		match key.physical_keycode:
			KEY_G:
				_throw(&"smoke-grenade")
			KEY_B:
				_throw(&"explosion")
			KEY_F:
				flashlight.visible = not flashlight.visible


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _throw(preset: StringName) -> void:
	var burst: Haze3D = Haze3D.new()
	burst.preset = preset
	burst.position = (position - basis.z * THROW).slide(Vector3.UP)
	add_sibling(burst)
