import { Option, type Command } from "commander";
import type { Io } from "../io";

/** The server's flags. A pod gets no arguments, so each has an environment variable. */
const FLAGS = {
  insecure: ["--insecure [bool]", "serve without TLS, whatever certificates there are"],
  tlsCertsDir: ["--tls-certs-dir <dir>", "directory of tls.crt, tls.key and ca.crt, for mutual TLS"],
  address: ["--address <address>", "where to listen for gRPC; :9443 by default"],
  network: ["--network <network>", "tcp (the default), tcp4, tcp6 or unix"],
  metricsAddress: ["--metrics-address <address>", "where to serve metrics; :8080 by default, empty for nowhere"],
  debug: ["-d, --debug [bool]", "log every call"],
  schemaTtl: ["--schema-ttl <duration>", "how long a compiled graph is fresh; 5m by default, 0 with --insecure"],
  maxConnectionAge: [
    "--max-connection-age <duration>",
    "when clients must reconnect; 2m by default, 0 (never) with --insecure",
  ],
  maxRecvMessageSize: ["--max-recv-message-size <MiB>", "the largest request; 32 by default"],
  rgdMaxCollectionSize: ["--rgd-max-collection-size <count>", "the most items in a collection; 1000 by default"],
  rgdMaxCollectionDimSize: ["--rgd-max-collection-dim-size <count>", "the most forEach dimensions; 10 by default"],
  featureGates: ["--feature-gates <gates>", "accepted for function-kro's sake; every feature is always on"],
} as const;

export type ServeFlag = keyof typeof FLAGS;

/** The text of each flag that was set, and the flag or variable that it came from. */
export type ServeFlagValues = Partial<Record<ServeFlag, { readonly text: string; readonly source: string }>>;

const OPTIONS = Object.entries(FLAGS).map(([key, [syntax, help]]) => {
  const name = new Option(syntax).name();
  // Crossplane sets the variable for the certificates, so its name is not ours to choose.
  const variable =
    key === "tlsCertsDir" ? "TLS_SERVER_CERTS_DIR" : `RESOURCEGRAPH_${name.toUpperCase().replaceAll("-", "_")}`;
  return { key, syntax, help, name, variable };
});

/** Adds the server's flags to a command: all of them, or those in `only`. */
export function addServeFlags(command: Command, only?: readonly ServeFlag[]): Command {
  for (const { key, syntax, help, variable } of OPTIONS) {
    if (!only || only.includes(key as ServeFlag)) command.option(syntax, `${help} (env: ${variable})`);
  }
  return command;
}

/** Commander's own `env()` is not used: it would read RESOURCEGRAPH_INSECURE=false as true. */
export function serveFlagValues(command: Command, env: Io["env"]): ServeFlagValues {
  return Object.fromEntries(
    OPTIONS.flatMap(({ key, name, variable }) => {
      const flag = command.getOptionValue(key) as string | true | undefined;
      if (flag !== undefined) return [[key, { text: String(flag), source: `--${name}` }]];
      const text = env[variable];
      // Templated manifests leave a variable empty to mean "not set". The exception is the metrics address,
      // where empty turns metrics off.
      const isSet = text !== undefined && (text !== "" || key === "metricsAddress");
      return isSet ? [[key, { text, source: variable }]] : [];
    }),
  );
}
