export type { Call, Service } from "./call";
export { createHandler, type Handler, type HandlerOptions, type Summary } from "./handler";
export {
  WATCHED_RESOURCE,
  type Condition,
  type Request,
  type Requirements,
  type Response,
  type State,
} from "./messages";
export { Fetching } from "./plans/fetching";
export { waitingSentences } from "./response/conditions";
export { dispositionOf } from "./response/desired";
export { encodeWithinLimit } from "./response/size";
export { createFunction, type Answer } from "./run-function";
export { TooManyValues } from "./wire/allowance";
export { callerOf, type Caller } from "./wire/caller";
export { decodeRequest } from "./wire/decode";
export { encodeResponse } from "./wire/encode";
export { MalformedMessage } from "./wire/malformed";
export { encodedSize } from "./wire/write-struct";
