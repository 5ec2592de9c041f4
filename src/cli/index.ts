export { serveOptions } from "./flags/serve-options";
export { addServeFlags, serveFlagValues } from "./flags/serve";
export { run } from "./program";
