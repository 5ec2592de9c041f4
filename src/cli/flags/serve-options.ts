import { DEFAULT_LIMITS, type Limits } from "../../graph";
import { parseGoDuration } from "../../kube";
import { NETWORKS, parseAddress, type Network, type ServerOptions } from "../../server";
import { UsageError } from "../usage-error";
import type { ServeFlag, ServeFlagValues } from "./serve";

/** How a flag's text is read. `parse` gives undefined for text that is not what `wanted` describes. */
interface Format<T> {
  readonly wanted: string;
  parse(text: string): T | undefined;
}

const NANOS_PER_MS = 1e6;
const MS_PER_HOUR = 3_600_000;

/** A timer of Node's overflows at 596 hours, and a connection's age gets up to a tenth added. */
const MAX_HOURS = 500;

const BOOL: Format<boolean> = {
  wanted: "true or false",
  parse: (text) => (/^(true|1|yes)$/i.test(text) ? true : /^(false|0|no)$/i.test(text) ? false : undefined),
};

const DURATION: Format<number> = {
  wanted: `a duration such as 90s, 5m or 1h30m, of at most ${MAX_HOURS}h`,
  parse(text) {
    const nanos = /^[+-]/.test(text) ? undefined : parseGoDuration(text);
    if (nanos === undefined) return undefined;
    const ms = Number(nanos) / NANOS_PER_MS;
    return ms <= MAX_HOURS * MS_PER_HOUR ? ms : undefined;
  },
};

const NETWORK: Format<Network> = {
  wanted: `one of ${NETWORKS.join(", ")}`,
  parse: (text) => NETWORKS.find((network) => network === text),
};

function countUpTo(most: number): Format<number> {
  return {
    wanted: `a whole number from 1 to ${most}`,
    parse: (text) => (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most ? Number(text) : undefined),
  };
}

function addressOn(network: Network): Format<ServerOptions["address"]> {
  return {
    wanted: network === "unix" ? "a socket's path" : "an address such as :9443, 127.0.0.1:9443 or [::1]:9443",
    parse: (text) => parseAddress(network, text),
  };
}

function readFlag<T>(values: ServeFlagValues, flag: ServeFlag, format: Format<T>, fallback: string): T {
  const { text, source } = values[flag] ?? { text: fallback, source: flag };
  const value = format.parse(text);
  if (value === undefined) throw new UsageError(`${source} must be ${format.wanted}, not "${text}".`);
  return value;
}

/** Neither a Crossplane pod nor a KRM function's container gets arguments, so this is all that tells them apart. */
export function asksToServe(values: ServeFlagValues): boolean {
  return readFlag(values, "insecure", BOOL, "false") || Boolean(values.tlsCertsDir?.text);
}

export function limitsOf(values: ServeFlagValues): Limits {
  const count = countUpTo(2 ** 31 - 1);
  const { collectionSize, collectionDimensions } = DEFAULT_LIMITS;
  return {
    collectionSize: readFlag(values, "rgdMaxCollectionSize", count, String(collectionSize)),
    collectionDimensions: readFlag(values, "rgdMaxCollectionDimSize", count, String(collectionDimensions)),
  };
}

/** Turns flags that ask to serve into the server's options, or throws `UsageError`. */
export function serveOptions(values: ServeFlagValues): ServerOptions & { readonly debug: boolean } {
  const read = <T>(flag: ServeFlag, format: Format<T>, fallback: string): T => readFlag(values, flag, format, fallback);
  const insecure = read("insecure", BOOL, "false");
  return {
    debug: read("debug", BOOL, "false"),
    address: read("address", addressOn(read("network", NETWORK, "tcp")), ":9443"),
    metricsAddress: values.metricsAddress?.text === "" ? undefined : read("metricsAddress", addressOn("tcp"), ":8080"),
    // Without TLS this is someone's laptop, where schemas are edited between one render and the next,
    // and where there is no other replica to move to.
    schemaTtlMs: read("schemaTtl", DURATION, insecure ? "0" : "5m"),
    maxConnectionAgeMs: read("maxConnectionAge", DURATION, insecure ? "0" : "2m"),
    maxRequestBytes: read("maxRecvMessageSize", countUpTo(2047), "32") * 1024 * 1024,
    limits: limitsOf(values),
    security: insecure ? "insecure" : { certsDirectory: values.tlsCertsDir?.text ?? "" },
  };
}
