// The tests' client and their model of Crossplane, which are TypeScript, made loadable from plain Node.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { transformSync } from "@swc/core";

export const require = createRequire(import.meta.url);

require.extensions[".ts"] = (module, filename) => {
  const options = { filename, jsc: { target: "es2023" }, module: { type: "commonjs" } };
  module._compile(transformSync(readFileSync(filename, "utf8"), options).code, filename);
};

export const { connect } = require("../test/support/client");
export const { answersTo, isFatal, RELEASES, stateOf, viewOf } = require("../test/support/pipeline");
export const { decodeResponse, encodeRequest } = require("../test/support/wire");

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
