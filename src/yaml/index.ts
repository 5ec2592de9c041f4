export { MAX_DEPTH } from "./dialects";
export { YamlError } from "./edit/parse";
export { rewrite } from "./edit/rewrite";
export { setFields, type FieldEdit } from "./edit/set-fields";
export { writeDocument } from "./edit/write";
export { writeScalar } from "./edit/write-scalar";
export { entryAt, locate, nodeAt, type Pointer } from "./locate";
export { yamlStream, yamlText } from "./print";
export { doubleBracesIn } from "./mistakes";
export { readDocuments, readTree } from "./read";
export { readData } from "./read-data";
export { exactInteger, type Meter } from "./reader";
export {
  fieldsInOrder,
  resolved,
  type Collection,
  type CollectionEntry,
  type Scalar,
  type Tree,
  type YamlNode,
} from "./tree";
