import { textAt } from "../json";
import { nameOf, namespaceOf } from "../kube";
import type { Service } from "./call";
import type { Request } from "./messages";
import { fatalResponse } from "./response/respond";
import { encodeWithinLimit } from "./response/size";
import { createFunction, type Answer, type FunctionOptions } from "./run-function";
import { TooManyValues } from "./wire/allowance";
import { decodeRequest } from "./wire/decode";
import { encodeResponse } from "./wire/encode";
import { MalformedMessage } from "./wire/malformed";

export type HandlerOptions = FunctionOptions;

/** What logs and metrics may know of a call. None of it is secret. */
export interface Summary {
  readonly composite: { apiVersion: string; kind: string; name: string; namespace: string | undefined } | undefined;
  readonly tag: string;
  readonly planCache: "hit" | "miss" | undefined;
  /** This is the last call of its requirements loop. */
  readonly final: boolean;
  /** How many live resources are held because they wait. Those that a `deletePolicy` holds do not count. */
  readonly held: number;
  /** How many nodes wait. */
  readonly waiting: number;
  /** The message of the fatal result. */
  readonly fatal: string | undefined;
  /** A bug of ours, which became a fatal result. Its message might quote data. */
  readonly crash?: Error;
}

export type Handler = (request: Buffer, service: Service) => { response: Buffer; summary: Summary };

/** RunFunction from bytes to bytes. It throws only `MalformedMessage` and `TooManyValues`. */
export function createHandler(options: HandlerOptions): Handler {
  const runFunction = createFunction(options);
  return (bytes, service) => {
    const request = decodeRequest(bytes);
    try {
      const answer = runFunction(request, service);
      const { response, encoded } = encodeWithinLimit(request, answer);
      return { response: encoded, summary: summarize(request, { ...answer, response }) };
    } catch (error) {
      // Parts of a request are decoded only when they are read.
      if (error instanceof MalformedMessage || error instanceof TooManyValues) throw error;
      const response = fatalResponse(
        request,
        "The function met an internal error, and changed nothing. Its log says where.",
      );
      return {
        response: encodeResponse(response),
        summary: { ...summarize(request, { response }), crash: error as Error },
      };
    }
  };
}

function summarize({ tag, observed }: Request, { response, decision }: Answer): Summary {
  const xr = observed.composite?.resource;
  const fatal = response.results.find(({ severity }) => severity === "fatal")?.message;
  const waiting = fatal === undefined && decision?.kind === "evaluated" ? decision.evaluation.waiting : [];
  return {
    composite: xr && {
      apiVersion: textAt(xr, "apiVersion") ?? "",
      kind: textAt(xr, "kind") ?? "",
      name: nameOf(xr),
      namespace: namespaceOf(xr) || undefined,
    },
    tag,
    planCache: decision?.planCache,
    final: fatal !== undefined || decision === undefined || decision.fetching.tracker.isAnswered,
    held: waiting.reduce((sum, { held }) => sum + held, 0),
    waiting: waiting.length,
    fatal,
  };
}
