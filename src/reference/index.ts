export { DESCRIBED, type Described } from "./described";
export { TABLES } from "./tables";
