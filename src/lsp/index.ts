export { serveEditor } from "./server";
