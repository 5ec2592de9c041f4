export { MAX_INPUT_SIZE } from "./resource-list";
export { refuseKrm, runKrm, type Answer } from "./run";
