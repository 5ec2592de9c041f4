export { createLog, describeCrash } from "./log";
export { startServer, type ServerOptions } from "./server";
export { StartError } from "./start-error";
