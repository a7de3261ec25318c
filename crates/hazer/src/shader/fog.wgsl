// Distance fog turns a colour into colour · kept + added.
struct FogShare {
    kept: vec3<f32>,
    added: vec3<f32>,
}

fn fog_at(eye_distance: f32) -> FogShare {
    let squared = eye_distance * view.fog_squared;
    let clear = (1.0 - saturate((eye_distance - view.fog_start) * view.fog_slope)) * exp(-squared * squared);
    let taken = 1.0 - clear * exp(-eye_distance * view.fog_extinction);
    let given = 1.0 - clear * exp(-eye_distance * view.fog_inscattering);
    return FogShare(1.0 - view.fog_color.a * taken, view.fog_color.rgb * view.fog_color.a * given);
}
