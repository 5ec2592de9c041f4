export { digestOf } from "./digest";
export {
  getOwn,
  isJsonList,
  isJsonObject,
  jsonEquals,
  listAt,
  objectAt,
  setOwn,
  sparseObject,
  textAt,
  valueAt,
  withField,
  type ExactJson,
  type ExactObject,
  type Json,
  type JsonDraft,
  type JsonObject,
} from "./json";
export { merged, patched } from "./merge";
export { fieldAt, type Path } from "./path";
