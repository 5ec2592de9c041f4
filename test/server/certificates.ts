// Certificates in the shape that Crossplane issues them: the CA and every leaf share one subject and one serial
// number, and no leaf names its issuer's key. Needs OpenSSL 3 on the PATH.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Identity {
  key: string;
  cert: string;
}

// Crossplane's country is "Earth" too, which openssl refuses for its length.
const CROSSPLANE = "/C=EA/ST=Earth/L=Earth/O=Crossplane/CN=Crossplane";
const EXTENSIONS = {
  ca: [
    "basicConstraints = critical, CA:true",
    "keyUsage = critical, keyCertSign, cRLSign",
    "subjectKeyIdentifier = hash",
  ],
  client: ["basicConstraints = critical, CA:false", "extendedKeyUsage = clientAuth", "subjectKeyIdentifier = none"],
  server: ["basicConstraints = critical, CA:false", "extendedKeyUsage = serverAuth", "subjectKeyIdentifier = none"],
};

interface Order {
  use: keyof typeof EXTENSIONS;
  /** Without one, the certificate signs itself. */
  issuer?: Identity;
  subject?: string;
  years?: [from: number, to: number];
}

export function issue(scratch: string, { use, issuer, subject = CROSSPLANE, years = [2020, 2120] }: Order): Identity {
  const cwd = mkdtempSync(join(scratch, "certificate-"));
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = privateKey.export({ type: "pkcs1", format: "pem" }).toString();
  const config = [
    "[signing]\ndatabase = index\nserial = serial\nnew_certs_dir = .\ndefault_md = sha256\npolicy = anything",
    "[anything]\nC = optional\nST = optional\nL = optional\nO = optional\nCN = optional",
    "[extensions]\nauthorityKeyIdentifier = none",
    ...EXTENSIONS[use],
  ].join("\n");
  const files = {
    config,
    key,
    index: "",
    serial: "07E6",
    "issuer-key": issuer?.key ?? key,
    issuer: issuer?.cert ?? "",
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);

  const openssl = (words: string) => execFileSync("openssl", words.split(" "), { cwd, stdio: "pipe" });
  openssl(`req -new -key key -subj ${subject} -out request`);
  openssl(
    "ca -batch -notext -config config -name signing -extensions extensions -in request -out cert -keyfile issuer-key " +
      `${issuer ? "-cert issuer" : "-selfsign"} -startdate ${years[0]}0101000000Z -enddate ${years[1]}0101000000Z`,
  );
  return { key, cert: readFileSync(join(cwd, "cert"), "utf8") };
}
