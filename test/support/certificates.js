// Certificates for the server's tests and for the control plane. By default they have the shape in which Crossplane
// issues them: the CA and every leaf share one subject and one serial number, and no leaf names its issuer's key.
require("reflect-metadata"); // @peculiar/x509 needs this to be loaded first.
const x509 = require("@peculiar/x509");
const { createPrivateKey, KeyObject, webcrypto } = require("node:crypto");
const { isIP } = require("node:net");

const CROSSPLANE_SUBJECT = "C=Earth, ST=Earth, L=Earth, O=Crossplane, CN=Crossplane";
const CROSSPLANE_SERIAL_NUMBER = "07E6";
const RSA = { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256", modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1) };
const CRITICAL = true;

/**
 * Makes a key and its certificate, and gives both as PEM.
 *
 * @param {object} order
 * @param {"ca" | "client" | "server"} order.use
 * @param {{ key: string, cert: string }} [order.issuer] Without one, the certificate signs itself.
 * @param {string} [order.subject]
 * @param {string[]} [order.hosts] The names and IP addresses that a server answers to.
 * @param {[number, number]} [order.years] It is valid from the start of the first to the start of the second.
 */
async function issue({ use, issuer, subject = CROSSPLANE_SUBJECT, hosts = [], years = [2020, 2120] }) {
  const { publicKey, privateKey } = await webcrypto.subtle.generateKey(RSA, true, ["sign", "verify"]);
  const fields = {
    serialNumber: CROSSPLANE_SERIAL_NUMBER,
    subject,
    issuer: issuer ? new x509.X509Certificate(issuer.cert).subjectName : subject,
    notBefore: new Date(Date.UTC(years[0], 0)),
    notAfter: new Date(Date.UTC(years[1], 0)),
    extensions: use === "ca" ? await authorityExtensions(publicKey) : leafExtensions(use, hosts),
    publicKey,
    signingKey: issuer ? await signingKeyOf(issuer) : privateKey,
    signingAlgorithm: RSA,
  };
  const certificate = await x509.X509CertificateGenerator.create(fields, webcrypto);
  return {
    key: KeyObject.from(privateKey).export({ type: "pkcs1", format: "pem" }),
    // The last line break lets certificates be joined into a bundle.
    cert: `${certificate.toString("pem")}\n`,
  };
}

async function authorityExtensions(publicKey) {
  return [
    new x509.BasicConstraintsExtension(true, undefined, CRITICAL),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, CRITICAL),
    await x509.SubjectKeyIdentifierExtension.create(publicKey, !CRITICAL, webcrypto),
  ];
}

function leafExtensions(use, hosts) {
  const purpose = use === "server" ? x509.ExtendedKeyUsage.serverAuth : x509.ExtendedKeyUsage.clientAuth;
  const names = hosts.map((host) => ({ type: isIP(host) ? "ip" : "dns", value: host }));
  return [
    new x509.BasicConstraintsExtension(false, undefined, CRITICAL),
    new x509.ExtendedKeyUsageExtension([purpose]),
    ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
  ];
}

function signingKeyOf({ key }) {
  const pkcs8 = createPrivateKey(key).export({ type: "pkcs8", format: "der" });
  return webcrypto.subtle.importKey("pkcs8", pkcs8, RSA, false, ["sign"]);
}

module.exports = { issue };
