import { GLSL3, ShaderMaterial } from "three";

import type { Renderer } from "../../root.ts";
import type { Shader } from "../wasm/stage.ts";
import HOST from "./host.glsl";
import { ENCODED, LOG_DEPTH, SRGB, TONE_MAPPED, configure, type DrawState, type EffectMaterial } from "./output.ts";

const UNIFORMS = [
  "hz_view", "hz_part", "hz_first_instance", "hz_depth", "hz_backdrop", "hz_record_table", "hz_instance_table",
  "hz_mesh_table", "hz_field_atlas", "hz_base_texture", "hz_detail_texture", "hz_ramp_texture",
];

/** One variant for `WebGLRenderer`. All its draws share it, and set its uniforms in turn. */
export class WebGLEffectMaterial extends ShaderMaterial implements EffectMaterial {
  constructor(shader: Shader, mode: number) {
    const [vertex, fragmentShader] = shader.glsl(HOST);
    const defines = {
      HZ_ENCODED: !!(mode & ENCODED),
      HZ_SRGB: !!(mode & SRGB),
      HZ_TONE_MAPPED: !!(mode & TONE_MAPPED),
      HZ_LOG_DEPTH: !!(mode & LOG_DEPTH),
    };
    const uniforms = Object.fromEntries(UNIFORMS.map((name) => [name, { value: null }]));
    super({ glslVersion: GLSL3, vertexShader: `#define HZ_VERTEX\n${vertex}`, fragmentShader, defines, uniforms });
    configure(this, shader.blend(), mode);
  }

  bind({ part, uniform, firstInstance, eye }: DrawState, renderer: Renderer): void {
    const { uniforms } = this;
    uniforms.hz_view.value = eye.uniform;
    uniforms.hz_part.value = uniform;
    uniforms.hz_first_instance.value = firstInstance;
    uniforms.hz_depth.value = eye.depth;
    uniforms.hz_backdrop.value = eye.backdropIn(renderer);
    uniforms.hz_record_table.value = eye.records.texture;
    uniforms.hz_instance_table.value = eye.instances.texture;
    uniforms.hz_mesh_table.value = part.table;
    uniforms.hz_field_atlas.value = eye.atlas.texture;
    uniforms.hz_base_texture.value = part.textures[0];
    uniforms.hz_detail_texture.value = part.textures[1];
    uniforms.hz_ramp_texture.value = part.textures[2];
    this.uniformsNeedUpdate = true;
  }
}
