export { particles, rain } from "./particles.ts";
export { shafts } from "./shafts.ts";
export { buildTown, loadEffects, playTown, timeTown } from "./town.ts";
