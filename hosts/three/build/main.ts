/** Turns wasm-bindgen's output and the TypeScript into `dist`. `scripts/build-three.sh` runs it. */

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";

import { buildSync, type BuildOptions } from "esbuild";

import { MODULES_OF_KINDS } from "../src/engine/wasm/groups.ts";
import { declare } from "./declared.ts";
import { CUSTOM, withoutSections } from "./sections.ts";
import { split, type Group } from "./split.ts";

const CORE = "../../crates/hazer/src";

function writeText(name: string, text: string): void {
  writeFileSync(`generated/${name}.ts`, `const text: string = ${JSON.stringify(text)};\nexport default text;\n`);
}

function readCore(pattern: RegExp): Buffer[] {
  const paths = readdirSync(CORE, { recursive: true, encoding: "utf8" }).filter((path) => pattern.test(path));
  return paths.sort().map((path) => readFileSync(`${CORE}/${path}`));
}

/** Leaves out the methods of `Behavior` that the kind inherits: LLVM merges those with other kinds', under any one name. */
function ownFunctions(kind: string): string {
  const names = readCore(new RegExp(`^kinds/${kind}\\b.*\\.rs$`)).join().match(/(?<=fn )\w+/g)!;
  return `::kinds::${kind}::(?!.*Behavior>::(?!(${names.join("|")})\\b))`;
}

function kindsIn(module: string): Group {
  const kinds = Object.keys(MODULES_OF_KINDS).filter((kind) => MODULES_OF_KINDS[kind] === module).map((kind) => kind.replaceAll("-", "_"));
  return { cuts: new RegExp(`^hazer[^:]*::kinds::(${kinds.join("|")})::setup$`), slots: new RegExp(kinds.map(ownFunctions).join("|")) };
}

function packModules(): void {
  const wasm = readFileSync("generated/hazer_three_bg.wasm");
  const wgsl = readCore(/\.wgsl$/);
  const modules = split(wasm, {
    clouds: kindsIn("clouds"),
    air: kindsIn("air"),
    search: { exports: /^(__wbg_)?shafts_/, slots: /hazer_bake/ },
    files: { exports: /^(__wbg_)?bundle_/, slots: /serde|postcard/ },
    nodes: { exports: /^shader_nodeCode/, constants: wgsl.filter((text) => wasm.includes(text)) },
  });
  modules.loader = withoutSections(readFileSync("generated/hazer_three_loader_bg.wasm"), [CUSTOM]);
  for (const [name, input] of Object.entries(modules)) {
    const options = ["--check=crc32", "--threads=1", "--lzma2=preset=9e,dict=2MiB,pb=0"];
    const packed = execFileSync("xz", options, { input, maxBuffer: Infinity });
    writeText(`wasm-${name}`, packed.toString("base64"));
    console.log(`The module ${name} is ${Math.round(input.length / 1000)} kB, and ${Math.round(packed.length / 1000)} kB packed.`);
  }
}

const shared: BuildOptions = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

writeFileSync("generated/declared.ts", declare(JSON.parse(readFileSync("../../docs/scene.schema.json", "utf8"))));
packModules();
for (const name of ["textures.worker", "files.worker"]) {
  writeText(name, buildSync({ ...shared, entryPoints: [`src/engine/wasm/${name}.ts`], write: false }).outputFiles[0].text);
}
buildSync({
  ...shared,
  entryPoints: ["src/index.ts", "src/react.ts"],
  external: ["three", "react", "@react-three/fiber"],
  alias: { "stream/web": "./build/streams.ts" },
  loader: { ".glsl": "text" },
  format: "esm",
  splitting: true,
  outdir: "dist",
});
