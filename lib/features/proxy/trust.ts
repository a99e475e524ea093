/** Whom a client trusts, and the variables that send a program's HTTP through the proxy. */

import { statIfExists } from "../../core/io/files.ts";
import { joinPath, PATH_SEPARATOR } from "../../core/io/paths.ts";
import { mayRead } from "../../core/io/permissions.ts";
import { readText } from "../../core/io/text.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { vouchedFor } from "../../core/secrets/masked.ts";
import { preload } from "./_preload.js";
import { SITE_CUSTOMIZE } from "./_python.ts";

/** Each of these takes the place of the system's authorities, for some client. */
const REPLACING = [
  "SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "AWS_CA_BUNDLE",
  "HTTPLIB2_CA_CERTS",
];
const ADDING = ["NODE_EXTRA_CA_CERTS", "DENO_CERT"];

/** Debian's, Fedora's, and that of macOS and Alpine. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
];

const PROXIES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"]
  .flatMap((name) => [name, name.toLowerCase()]);

/** The names by which an agent, and an MCP server that is recorded, log in to the proxy. */
export const USERS = { agent: "agentproof", tool: "agentproof-tool" } as const;

/** The changes to an agent's variables by which the proxy knows one of its MCP servers. */
export function variablesOfTool(
  all: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) =>
      value?.startsWith(`http://${USERS.agent}:`)
        ? [[name, value.replace(USERS.agent, USERS.tool)]]
        : []
    ),
  );
}

/**
 * Java takes a proxy only as properties, and no password with it. So it cannot be served, but it
 * can be stopped: with these options the proxy refuses all of its HTTP but to loopback and `live`.
 */
export function stoppingJava(address: string, live: readonly string[]): string {
  const { hostname, port } = new URL(address);
  const spared = ["localhost", ...live.map((host) => host.replace(/:\d+$/, ""))];
  return ["http", "https"]
    .map((scheme) => `-D${scheme}.proxyHost=${hostname} -D${scheme}.proxyPort=${port}`)
    .concat(`-Dhttp.nonProxyHosts=${spared.join("|")}`).join(" ");
}

type Variables = (name: string) => string | undefined;

function certificatesIn(files: readonly (string | undefined)[]): string {
  return [...new Set(files)].filter((file) => file && statIfExists(file)?.isFile)
    .map((file) => `${readText(file!)}\n`).join("");
}

/** The authorities that the user has named, and the system's, in PEM. */
export function trustedByUser(variables: Variables): string {
  const system = SYSTEM_BUNDLES.find((file) => mayRead(file) && statIfExists(file));
  return certificatesIn([...[...REPLACING, ...ADDING].map(variables), system]);
}

export function hasOwnProxy(variables: Variables): boolean {
  return PROXIES.some(variables);
}

/** Writes the files that a program needs into `folder`, and gives its variables for an address. */
export function proxyVariables(
  folder: string,
  authority: string,
  variables: Variables,
): (address: string) => Record<string, string> {
  const written = (name: string, content: string) => {
    writeAtomically(joinPath(folder, name), vouchedFor(content));
    return joinPath(folder, name);
  };
  const all = written("all.pem", authority + trustedByUser(variables));
  const added = written("added.pem", authority + certificatesIn(ADDING.map(variables)));
  // The scripts put these back for a child that the agent starts with variables of its own.
  const inherited = {
    names: [...PROXIES, "AGENTPROOF_PROXY", ...REPLACING, ...ADDING, "NODE_USE_ENV_PROXY"],
    openings: {
      // Deno needs no script, and passes over the flag when it is written with "=".
      NODE_OPTIONS: [`--require=${JSON.stringify(joinPath(folder, "preload.cjs"))}`, " "],
      PYTHONPATH: [folder, PATH_SEPARATOR],
    },
  };
  const settings = JSON.stringify({ ...inherited, authority });
  written(
    "preload.cjs",
    "const { env: { AGENTPROOF_PROXY: address }, versions: { bun } } = process;\n" +
      `if (address && !bun) (${preload})((name) => require(\`node:\${name}\`), address, ${settings});\n`,
  );
  written("sitecustomize.py", `INHERITED = ${JSON.stringify(inherited)}\n${SITE_CUSTOMIZE}`);
  const each = (names: readonly string[], value: string) =>
    Object.fromEntries(names.map((name) => [name, value]));
  return (address) => ({
    ...each([...PROXIES, "AGENTPROOF_PROXY"], address),
    ...each(["NO_PROXY", "no_proxy"], ""),
    ...each(REPLACING, all),
    ...each(ADDING, added),
    NODE_USE_ENV_PROXY: "1",
    ...Object.fromEntries(
      Object.entries(inherited.openings).map(([name, [ours, separator]]) => [
        name,
        [ours, variables(name) || []].flat().join(separator),
      ]),
    ),
  });
}
