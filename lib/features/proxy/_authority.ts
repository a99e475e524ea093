/** A certificate authority for one run. Its key cannot be exported, so it exists only in memory. */

import type { Identity } from "../../core/io/serve.ts";
import { x509 } from "./_x509.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 86_400_000;

export interface Authority {
  readonly pem: string;
  issue(host: string): Promise<Identity>;
}

export async function newAuthority(): Promise<Authority> {
  const { BasicConstraintsExtension, KeyUsageFlags, KeyUsagesExtension } = x509;
  const newKeys = (extractable: boolean) =>
    crypto.subtle.generateKey(ALGORITHM, extractable, ["sign", "verify"]);
  const [own, hosts] = await Promise.all([newKeys(false), newKeys(true)]);
  const issuer = `CN=AgentProof ${crypto.randomUUID()}`;
  // Python 3.13 refuses a certificate that lacks the identifiers of the keys.
  const signed = async (subject: string, publicKey: CryptoKey, ...extensions: Extension[]) => {
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer,
      publicKey,
      signingKey: own.privateKey,
      signingAlgorithm: ALGORITHM,
      notBefore: new Date(Date.now() - DAY_MS),
      notAfter: new Date(Date.now() + 30 * DAY_MS),
      extensions: [
        ...extensions,
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(own.publicKey),
      ],
    });
    return `${certificate.toString("pem")}\n`;
  };
  const exported = await crypto.subtle.exportKey("pkcs8", hosts.privateKey);
  return {
    pem: await signed(
      issuer,
      own.publicKey,
      new BasicConstraintsExtension(true, 0, true),
      new KeyUsagesExtension(KeyUsageFlags.keyCertSign | KeyUsageFlags.cRLSign, true),
    ),
    issue: async (value) => ({
      key: x509.PemConverter.encode(exported, "PRIVATE KEY"),
      cert: await signed(
        "CN=AgentProof proxy",
        hosts.publicKey,
        new x509.SubjectAlternativeNameExtension([{
          type: /^[\d.]+$|:/.test(value) ? "ip" : "dns",
          value,
        }]),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      ),
    }),
  };
}

type Extension = InstanceType<typeof x509.Extension>;
