// The only code that sends a request through the tunnel. It can send a GET, and an apply as a dry run, and nothing else.
import { once } from "node:events";
import { Agent, request, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../basics";
import { objectAt, textAt, type Json, type JsonObject } from "../json";
import { MAX_ANSWER_BYTES, TIMEOUT_SECONDS } from "./kubectl";

export interface Request {
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  /** With this, the request is a dry run of applying it. */
  readonly applied?: JsonObject;
}

export type Reply = { readonly kind: "answered"; readonly body: JsonObject } | Refused;

export interface Refused {
  readonly kind: "refused";
  readonly status: number;
  /** In the API server's words, which may quote what was sent. */
  readonly message: string;
}

/** The cluster cannot be asked at all, so no later request would fare better. */
class UnreachableError extends InputError {
  constructor(reason: string) {
    super("cluster", reason);
  }
}

const MAX_IN_FLIGHT = 8;
const MAX_RETRIES = 4;
const MAX_RETRY_SECONDS = 10;
const BUSY = [429, 503];
const UNAUTHORIZED = 401;
const MAX_QUOTED_CHARACTERS = 300;

export class Requests {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: MAX_IN_FLIGHT });
  private unreachable: UnreachableError | undefined;
  /** Each request waits for the one before it in its lane, so that its time counts from when it is sent. */
  private readonly lanes = Array.from({ length: MAX_IN_FLIGHT }, (): Promise<unknown> => Promise.resolve());

  constructor(
    private readonly socketPath: string,
    private readonly timeoutSeconds = TIMEOUT_SECONDS,
  ) {}

  /** Throws `UnreachableError`. */
  send(asked: Request): Promise<Reply> {
    const reply = Promise.resolve(this.lanes.shift()).then(() => this.sendPatiently(asked));
    this.lanes.push(reply.catch(() => undefined));
    return reply;
  }

  close(): void {
    this.unreachable ??= new UnreachableError("The connection is closed.");
    this.agent.destroy();
  }

  private async sendPatiently(asked: Request): Promise<Reply> {
    for (let retries = 0; ; retries++) {
      if (this.unreachable) throw this.unreachable;
      const signal = AbortSignal.timeout(this.timeoutSeconds * 1000);
      try {
        const response = await this.sendOnce(asked, signal);
        const text = await textOf(response);
        if (!BUSY.includes(response.statusCode ?? 0) || retries === MAX_RETRIES) return replyOf(response, text);
        await sleep(secondsToWait(response) * 1000);
      } catch (error) {
        const cause = signal.aborted ? `No answer came in ${this.timeoutSeconds} seconds.` : (error as Error).message;
        this.unreachable ??= new UnreachableError(cause);
        throw this.unreachable;
      }
    }
  }

  private async sendOnce({ path, query, applied }: Request, signal: AbortSignal): Promise<IncomingMessage> {
    const search = new URLSearchParams({ ...query, ...(applied && { dryRun: "All" }) }).toString();
    // Either would turn the query, and so the dry run, into something else.
    if (/[?#]/.test(path)) throw new Error(`${path} is no path.`);
    const sent = request({
      socketPath: this.socketPath,
      agent: this.agent,
      signal,
      method: applied ? "PATCH" : "GET",
      path: search ? `${path}?${search}` : path,
      headers: {
        accept: "application/json",
        "user-agent": "resourcegraph",
        ...(applied && { "content-type": "application/apply-patch+yaml" }),
      },
    });
    const [response] = await once(sent.end(applied && JSON.stringify(applied)), "response");
    return response as IncomingMessage;
  }
}

async function textOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) throw new Error(`An answer is larger than ${MAX_ANSWER_BYTES / 2 ** 20} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function secondsToWait({ headers }: IncomingMessage): number {
  const asked = Number(headers["retry-after"]);
  return asked >= 0 ? Math.min(asked, MAX_RETRY_SECONDS) : 1;
}

function replyOf({ statusCode: status = 0 }: IncomingMessage, text: string): Reply {
  const body = objectIn(text);
  if (status === UNAUTHORIZED) throw new Error("It does not accept the kubeconfig's credentials. Log in again.");
  if (status < 300 && body) return { kind: "answered", body };
  if (status < 300) throw new Error("Its answer is not JSON, so this may be no Kubernetes API server.");
  // The API server words its own failures as JSON. Plain text is from kubectl or a gateway, which could not get through.
  if (status >= 500 && !body) throw new Error(text.trim().slice(0, MAX_QUOTED_CHARACTERS) || `HTTP ${status}.`);
  return { kind: "refused", status, message: textAt(body, "message") ?? `HTTP ${status}` };
}

function objectIn(text: string): JsonObject | undefined {
  try {
    return objectAt(JSON.parse(text) as Json);
  } catch {
    return undefined;
  }
}
