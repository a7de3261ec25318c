// What `WebGLRenderer` adds to each of the core's shaders: its depth, and its way of storing colours.

uniform vec4 hz_depth;

#ifdef HZ_LOG_DEPTH
// Their ratio is the view depth. Lit air's clip W is not.
varying vec2 hz_view_depth;
#endif
#ifdef HZ_TONE_MAPPED
varying float hz_fogged;
#endif

#ifdef HZ_VERTEX

vec4 host_position(vec4 clip) {
#ifdef HZ_LOG_DEPTH
  hz_view_depth = hz_depth.z > 0.0 ? vec2(hz_depth.z * clip.w, clip.z) : vec2(clip.w, 1.0);
#endif
#ifdef HZ_TONE_MAPPED
  hz_fogged = hz_FOG ? 1.0 - hz_fog_at(clip.w).hz_kept.g : 0.0;
#endif
  return vec4(clip.xy, dot(clip.zw, hz_depth.xy), clip.w);
}

#else

#ifdef HZ_ENCODED
uniform vec4 hz_backdrop;

vec3 hz_shown(vec3 light) {
#if defined(HZ_TONE_MAPPED) && defined(TONE_MAPPING)
  // three adds its fog after tone mapping.
  light = mix(toneMapping(light), light, hz_fogged);
#endif
  light = min(light, 1.0);
#ifdef HZ_SRGB
  return hz_srgb(light);
#else
  return linearToOutputTexel(vec4(light, 1.0)).rgb;
#endif
}

#pragma hz_encode
#endif

vec4 host_output(vec4 color) {
#ifdef HZ_LOG_DEPTH
  gl_FragDepth = log2(1.0 + hz_view_depth.x / hz_view_depth.y) * hz_depth.w;
#endif
#ifdef HZ_ENCODED
  if (hz_backdrop.w > 0.0) return hz_encode(max(color, 0.0), hz_backdrop.rgb);
#endif
  return color;
}

#endif
