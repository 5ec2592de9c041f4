export { YamlError } from "./edit/parse";
export { readTree } from "./edit/read";
export { rewrite } from "./edit/rewrite";
export type { Tree } from "./edit/tree";
export { writeDocument } from "./edit/write";
export { locate, type Pointer } from "./locate";
export { yamlStream, yamlText } from "./print";
export { parseTrees, type ParsedDocument } from "./read";
