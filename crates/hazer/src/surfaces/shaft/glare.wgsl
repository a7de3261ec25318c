// `head_on` is the cosine between the light's direction and the direction to the eye.
fn glare(head_on: f32, strength: f32) -> f32 {
    let squared = saturate(head_on) * saturate(head_on);
    return 1.0 + strength * squared * squared;
}
