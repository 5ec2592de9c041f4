export { MAX_INPUT_SIZE } from "./resource-list";
export type { Link } from "./linking";
export { linkAndRunKrm, refuseKrm, runKrm, type Answer } from "./run";
