/** File names: those that announce secrets, and those that are secrets. */

type Row = readonly [rule: string, title: string, path: RegExp];

// `.pem`, `.key` and `.npmrc` are absent: most are harmless, and their contents give away the rest.
// deno-fmt-ignore
const NAME_RULES: readonly Row[] = [
  ["env-file", "environment file", /\/(?:\.env(?:[-_.][^/]*)?|[^/]+\.env|\.dev\.vars)$/],
  ["ssh-key-file", "SSH private key file", /\/(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_][^/.]+)?(?:\.bak|\.old)?|ssh_host_\w+_key|[^/]+\.ppk)$/],
  ["key-store-file", "key store", /\/(?!debug\.keystore|[^/]*(?:truststore|cacerts))(?:[^/]*\.(?:p12|pfx|pkcs12|jks|jceks|keystore|kdbx|keychain(?:-db)?)|secring\.gpg)$/],
  ["login-file", "file of saved logins", /\/(?:[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|\.mylogin\.cnf)$/],
  ["cloud-credentials-file", "cloud credentials file", /\/(?:\.aws\/credentials|\.azure\/(?:accesstokens|msal_token_cache)\.json|application_default_credentials\.json|gcloud\/(?:credentials|access_tokens)\.db|(?:credentials|client_secret(?:_[^/]+)?|service[-_]?account(?:[-_]?key)?)\.json|\.kube\/config|kubeconfig|\.s3cfg|\.boto)$/],
  ["tool-credentials-file", "tool credentials file", /\/(?:\.pypirc|\.dockercfg|\.docker\/config\.json|\.vault-token|\.(?:cargo|gem)\/credentials(?:\.toml)?|credentials\.tfrc\.json|gh\/hosts\.yml|huggingface\/token|\.claude\/\.credentials\.json|\.codex\/auth\.json|\.streamlit\/secrets\.toml|config\/master\.key)$/],
  ["terraform-state-file", "Terraform state file", /\.tfstate(?:\.\d+)?(?:\.backup)?$/],
];

// Meant to be committed: a template, an encrypted copy, or code and prose that are named alike.
const HARMLESS =
  /[-_./](?:examples?|samples?|template|tmpl|tpl)(?:[-_.][^/]*)?$|\.(?:dist|defaults?|schema|enc|encrypted|vault|age|[cm]?[jt]s|py|rb|md|j2|in)$|\/\.env[^/]*\.gpg$/;

/** What each rule on names finds, as a message says it. */
export const NAME_TITLES: ReadonlyMap<string, string> = new Map(
  NAME_RULES.map(([rule, title]) => [rule, title]),
);

/** The rule under which a file with this path should not be committed, if there is one. */
export function ruleForName(path: string): string | undefined {
  const rooted = `/${path.toLowerCase()}`;
  const [rule] = NAME_RULES.find(([, , pattern]) => pattern.test(rooted)) ?? [];
  return rule && !HARMLESS.test(rooted) ? rule : undefined;
}
