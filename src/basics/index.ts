export { InputError } from "./input-error";
export { didYouMean, nearest, suggestionIn } from "./nearest";
export { isOverflow } from "./overflow";
export { reachable } from "./reachable";
export { once, remembered } from "./remembered";
export { lineStart, positionOf, spanText, type Range, type Source, type Span } from "./source";
export { groupBy } from "./group-by";
export { LONGEST_HASHED_KEY } from "./long-keys";
export { spliced, type Splice } from "./splices";
