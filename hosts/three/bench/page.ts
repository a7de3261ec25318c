export { particles, rain } from "./particles.ts";
export { shafts } from "./shafts.ts";
export { buildTown, loadEffects, playTown, timePresets, timeTown } from "./town.ts";
