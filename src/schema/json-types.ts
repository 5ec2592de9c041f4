import { isJsonList, isJsonObject, type Json } from "../json";
import { isInt64 } from "./numbers";

/** The values of OpenAPI's `type`, with the words for each and what fits it. */
export const JSON_TYPES: ReadonlyMap<Json | undefined, readonly [words: string, fits: (value: Json) => boolean]> =
  new Map([
    ["string", ["text", (value) => typeof value === "string"]],
    ["integer", ["an integer", (value) => typeof value === "number" && isInt64(value)]],
    ["number", ["a number", (value) => typeof value === "number"]],
    ["boolean", ["true or false", (value) => typeof value === "boolean"]],
    ["array", ["a list", isJsonList]],
    ["object", ["a map", isJsonObject]],
  ]);
