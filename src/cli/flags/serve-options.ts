import { DEFAULT_LIMITS, type Limits } from "../../graph";
import { parseGoDuration } from "../../kube";
// Every command loads this file, so it takes only a type from the server, whose libraries are slow to load.
import type { ServerOptions } from "../../server";
import { UsageError } from "../usage-error";
import type { ServeFlag, ServeFlagValues } from "./serve";
import { NETWORKS, parseAddress, type Network } from "./serve-address";

/** How a flag's text is read. `parse` gives undefined for text that is not what `wanted` describes. */
interface Format<T> {
  readonly wanted: string;
  parse(text: string): T | undefined;
}

const NANOS_PER_MS = 1e6;
const MS_PER_HOUR = 3_600_000;

/** Node's timers overflow at 596 hours, and grpc-js adds up to a tenth to the age at which it closes a connection. */
const MAX_HOURS = 500;

const MIB = 1024 * 1024;
const MAX_INT32 = 2 ** 31 - 1;
/** gRPC keeps a message's size limit, in bytes, in a 32-bit integer. */
const MAX_REQUEST_MIB = Math.floor(MAX_INT32 / MIB);

const BOOL: Format<boolean> = {
  wanted: "true or false",
  parse(text) {
    if (/^(true|1|yes)$/i.test(text)) return true;
    if (/^(false|0|no)$/i.test(text)) return false;
    return undefined;
  },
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

/**
 * Whether to run as a server, and not as a KRM function. The image is started without arguments in both cases, but
 * only Crossplane sets the variable that names the certificates.
 */
export function asksToServe(values: ServeFlagValues): boolean {
  return readFlag(values, "insecure", BOOL, "false") || Boolean(values.tlsCertsDir?.text);
}

export function limitsOf(values: ServeFlagValues): Limits {
  const count = countUpTo(MAX_INT32);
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
    inCluster: !insecure,
    maxConnectionAgeMs: read("maxConnectionAge", DURATION, insecure ? "0" : "2m"),
    maxRequestBytes: read("maxRecvMessageSize", countUpTo(MAX_REQUEST_MIB), "32") * MIB,
    limits: limitsOf(values),
    security: insecure ? "insecure" : { certsDirectory: values.tlsCertsDir?.text ?? "" },
  };
}
