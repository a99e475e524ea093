/**
 * The formats of vendors' tokens. Most vendors publish none, so lengths are generous wherever the
 * prefix is distinctive. Checksums are not verified: a token made up to try the scanner is found.
 */

/** A token that is recognised by a fixed piece of text. */
export interface TokenFormat {
  readonly rule: string;
  /** What it is, as a message says it. */
  readonly title: string;
  /** Its prefixes, or the markers inside it, separated by spaces. */
  readonly anchors: string;
  /** A regular expression for what follows the anchor. */
  readonly body: string;
  /** How many characters come before a marker. */
  readonly lead?: number;
}

/** A token that is recognised only by the name before it. Both are regular expressions. */
export interface NamedFormat {
  readonly rule: string;
  readonly title: string;
  readonly name: string;
  /** What a group in it captures is the token's beginning, which lies before its run. */
  readonly value: string;
}

const ALNUM = "[A-Za-z0-9]";
const URL = "[\\w-]";
const B64 = "[A-Za-z0-9+/]";
const HEX = "[0-9a-f]";
const UUID = `${HEX}{8}(?:-${HEX}{4}){3}-${HEX}{12}`;
// Keeps a short prefix and a hash, as in a bundler's file names, from passing for a key.
const ALONE = "(?<![-_/.]\\w\\w[-_]?)";

// Manuals for every kind of service write "sk-" and then count.
const NOT_COUNTING = "(?!0?123456789|abcdef0?123456)";

type Row = [rule: string, title: string, anchors: string, body: string, lead?: number];

// deno-fmt-ignore
const ROWS: readonly Row[] = [
  // Models and AI tooling. Where two formats fit, the first wins.
  ["anthropic-api-key", "Anthropic API key", "sk-ant-api", `\\d\\d-${URL}{32,}`],
  ["anthropic-admin-key", "Anthropic admin key", "sk-ant-admin", `\\d\\d-${URL}{32,}`],
  ["anthropic-oauth-token", "Anthropic OAuth token", "sk-ant-oat sk-ant-ort sk-ant-sid", `\\d\\d-${URL}{32,}`],
  ["openai-project-key", "OpenAI project key", "sk-proj-", `${URL}{40,}`],
  ["openai-service-account-key", "OpenAI service account key", "sk-svcacct- sk-service-", `${URL}{48,}`],
  ["openai-admin-key", "OpenAI admin key", "sk-admin-", `${URL}{48,}`],
  ["openrouter-api-key", "OpenRouter API key", "sk-or-v1-", `${HEX}{64}`],
  ["langfuse-secret-key", "Langfuse secret key", "sk-lf-", UUID],
  ["deepseek-api-key", "DeepSeek API key", "sk-", `${ALONE}${NOT_COUNTING}${HEX}{32}`],
  ["openai-api-key", "OpenAI API key", "sk-", `(?!${HEX}{40})${ALNUM}{40,}`],
  ["google-api-key", "Google API key", "AIza", `${URL}{35}`],
  ["gemini-api-key", "Gemini API key", "AQ.Ab8RN6", `${URL}{40,}`],
  ["azure-ai-key", "Azure OpenAI or AI Services key", "JQQJ99", `(?<=${ALNUM}{58})${ALNUM}{18}ACOG${ALNUM}{4}(?:${ALNUM}{2}==|${ALNUM}{4})?`, 52],
  ["bedrock-api-key", "Amazon Bedrock API key", "ABSK", `${B64}{109,269}(?![+/])={0,2}`],
  ["bedrock-short-term-key", "Amazon Bedrock short-term key", "bedrock-api-key-", `${B64}{40,}={0,2}`],
  ["huggingface-token", "Hugging Face token", "hf_", `${ALNUM}{34,40}`],
  ["huggingface-organization-token", "Hugging Face organisation token", "api_org_", `${ALNUM}{34}`],
  ["groq-api-key", "Groq API key", "gsk_", `${ALNUM}{48,}`],
  ["xai-api-key", "xAI API key", "xai-", `${URL}{70,}`],
  ["perplexity-api-key", "Perplexity API key", "pplx-", `${ALNUM}{48,}`],
  ["replicate-api-token", "Replicate API token", "r8_", `${ALONE}${URL}{37}`],
  ["cerebras-api-key", "Cerebras API key", "csk-", `${ALNUM}{48}`],
  ["nvidia-api-key", "NVIDIA API key", "nvapi-", `${URL}{60,}`],
  ["together-api-key", "Together API key", "tgp_v1_", `${URL}{43,}`],
  ["vercel-ai-gateway-key", "Vercel AI Gateway key", "vck_", `${URL}{56,}`],
  ["pinecone-api-key", "Pinecone API key", "pcsk_", `${ALNUM}{5,6}_${ALNUM}{60,}`],
  ["langsmith-api-key", "LangSmith API key", "lsv2_pt_ lsv2_sk_", `${HEX}{32}_${HEX}{10}`],
  ["tavily-api-key", "Tavily API key", "tvly-", `(?:dev-|prod-)?${ALNUM}{32,}`],
  ["wandb-api-key", "Weights & Biases API key", "wandb_v1_", "[\\w]{70,}"],
  ["jina-api-key", "Jina API key", "jina_", `${ALNUM}{32}${URL}{28}`],
  ["firecrawl-api-key", "Firecrawl API key", "fc-", `${ALONE}${HEX}{32}(?!\\.\\w)`],
  ["elevenlabs-api-key", "ElevenLabs API key", "sk_", `${ALONE}${HEX}{48}`],

  // Clouds.
  ["aws-access-key-id", "AWS access key id", "AKIA ASIA ABIA ACCA", "(?<!ACCA(?=[0-9A-F]{16}))[A-Z0-9]{16}"],
  ["google-oauth-client-secret", "Google OAuth client secret", "GOCSPX-", `${URL}{28,}`],
  ["google-access-token", "Google access token", "ya29.", `(?:[a-z]\\.)?${URL}{20,}`],
  ["azure-storage-key", "Azure Storage key", "+ASt", `(?<=${B64}{80})${B64}{6}==`, 76],
  ["azure-cosmos-db-key", "Azure Cosmos DB key", "ACDb", `(?<=${B64}{80})${B64}{6}==`, 76],
  ["azure-search-key", "Azure AI Search key", "AzSe", `(?<=${ALNUM}{46})${ALNUM}{6}`, 42],
  ["entra-client-secret", "Microsoft Entra client secret", "7Q~ 8Q~", "(?<=[\\w.~-]{6})[\\w.~-]{31,34}(?![\\w~-])", 3],
  ["digitalocean-token", "DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", `${HEX}{64}`],
  ["databricks-token", "Databricks token", "dapi", `${HEX}{32}(?:-\\d)?`],
  ["supabase-access-token", "Supabase access token", "sbp_", "(?:oauth_|v0_)?[a-z0-9]{40}"],
  ["supabase-secret-key", "Supabase secret key", "sb_secret_", `${URL}{31,}`],
  ["vercel-token", "Vercel token", "vcp_", `${URL}{56,}`],

  // Code hosting and packages.
  ["github-token", "GitHub personal access token", "ghp_", `${ALNUM}{36,}`],
  ["github-oauth-token", "GitHub OAuth token", "gho_ ghu_ ghr_", `${ALNUM}{36,}`],
  ["github-app-token", "GitHub App installation token", "ghs_", `${ALNUM}{36,}|[\\w.-]{36,}(?<!\\.)`],
  ["github-fine-grained-token", "GitHub fine-grained token", "github_pat_", "[\\w]{70,}"],
  ["gitlab-token", "GitLab personal access token", "glpat-", `${URL}{20,}(?:(?:\\.[a-z0-9]{2})?\\.[a-z0-9]{9})?`],
  ["gitlab-runner-token", "GitLab runner token", "glrt-", `${URL}{20,}(?:(?:\\.[a-z0-9]{2})?\\.[a-z0-9]{9})?`],
  ["gitlab-deploy-token", "GitLab deploy token", "gldt-", `${URL}{20,}`],
  ["npm-token", "npm token", "npm_", `${ALNUM}{36}`],
  ["pypi-token", "PyPI token", "pypi-AgE", `${URL}{50,}`],
  ["docker-hub-token", "Docker Hub token", "dckr_pat_ dckr_oat_", `${URL}{27,}`],

  // Other services.
  ["slack-token", "Slack token", "xoxb- xoxp-", `(?:\\d{8,14}-){1,3}${ALNUM}{16,}`],
  ["slack-app-token", "Slack app token", "xapp-", `\\d-[A-Z0-9]{8,14}-\\d{8,14}-${ALNUM}{20,}`],
  ["slack-webhook", "Slack webhook URL", "hooks.slack.com/", `services/T[A-Z0-9]{6,14}/B[A-Z0-9]{6,14}/${ALNUM}{23,}`],
  ["stripe-secret-key", "Stripe secret key", "sk_live_ rk_live_", `${ALNUM}{20,}`],
  ["sendgrid-api-key", "SendGrid API key", "SG.", `${URL}{20,24}\\.${URL}{39,50}`],
  ["twilio-api-key", "Twilio API key", "SK", `${ALONE}${HEX}{32}`],
  ["doppler-token", "Doppler token", "dp.pt. dp.ct. dp.sa.", `${ALNUM}{40,}`],
  ["vault-token", "HashiCorp Vault token", "hvs.", `${URL}{90,}`],
  ["linear-api-key", "Linear API key", "lin_api_", `${ALNUM}{40,}`],
  ["notion-token", "Notion token", "ntn_", `\\d{11}${ALNUM}{35,}`],
  ["sentry-token", "Sentry token", "sntryu_", `${HEX}{64}`],
  ["posthog-personal-key", "PostHog personal API key", "phx_", `${URL}{41,}`],
  ["age-secret-key", "age secret key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"],
  ["service-jwt", "service JWT", "eyJ", `(?<![-_]eyJ)${URL}{10,}\\.ey${URL}{10,}\\.${URL}{20,}`],
];

// deno-fmt-ignore
const LATER_ROWS: readonly Row[] = [
  ["minimax-api-key", "MiniMax API key", "sk-api-", `${URL}{110,}`],
  ["google-refresh-token", "Google refresh token", "1//0", `(?<![+/]1//0)${URL}{80,}(?![+/])`],
  ["heroku-api-key", "Heroku API key", "HRKU-AA", `${URL}{58,}`],
  ["neon-api-key", "Neon API key", "napi_", `${ALNUM}{64}`],
  ["tailscale-key", "Tailscale key", "tskey-", `[a-z]{3,8}-${ALNUM}{8,}-${ALNUM}{16,}`],
  ["gitlab-trigger-token", "GitLab pipeline trigger token", "glptt-", `${URL}{20,}`],
  ["gitlab-oauth-secret", "GitLab OAuth application secret", "gloas-", `${URL}{64,}`],
  ["gitlab-registration-token", "GitLab runner registration token", "GR1348941", `${URL}{20,}`],
  ["webhook-secret", "webhook signing secret", "whsec_", `${B64}{32,}={0,2}`],
  ["slack-refresh-token", "Slack refresh token", "xoxe-", `\\d-${ALNUM}{100,}`],
  ["slack-rotating-token", "Slack rotating token", "xoxe.xoxb- xoxe.xoxp-", `\\d-${ALNUM}{100,}`],
  ["slack-session-token", "Slack session token", "xoxc-", `(?:\\d{8,14}-){3}${HEX}{64}`],
  ["slack-trigger", "Slack workflow trigger URL", "hooks.slack.com/", `(?:triggers|workflows)/[TE][A-Z0-9]{6,14}/(?:${ALNUM}{6,20}/){1,2}${ALNUM}{23,}`],
  ["vault-batch-token", "HashiCorp Vault batch token", "hvb.", `${URL}{138,}`],
  ["doppler-service-token", "Doppler service token", "dp.st. dp.scim. dp.audit.", `(?:[a-z0-9_-]{2,35}\\.)?${ALNUM}{40,}`],
  ["sentry-organization-token", "Sentry organisation token", "sntrys_", `eyJ${B64}{20,}={0,2}_${B64}{43}`],
  ["atlassian-api-token", "Atlassian API token", "ATATT3", `${URL}{150,}(?:=${ALNUM}{8})?`],
  ["shopify-token", "Shopify token", "shpat_ shpca_ shppa_ shpss_", "[0-9a-fA-F]{32}"],
  ["grafana-token", "Grafana service account token", "glsa_", `${ALNUM}{32}_[0-9a-fA-F]{8}`],
  ["onepassword-token", "1Password service account token", "ops_eyJ", "[\\w+/-]{250,}={0,3}"],
  ["postman-api-key", "Postman API key", "PMAK-", "[0-9a-fA-F]{24}-[0-9a-fA-F]{34}"],
  ["airtable-token", "Airtable personal access token", "pat", `${ALNUM}{14}\\.${HEX}{64}`],
  ["telegram-bot-token", "Telegram bot token", "telegram.org/bot", `\\d{5,16}:A${URL}{34}`],
];

/**
 * As the password of a URL, a token of these rules was once reported as that password. It still is,
 * so that the fingerprints which users have accepted stay valid. New rows belong among these.
 */
export const LATER_RULES: ReadonlySet<string> = new Set(LATER_ROWS.map(([rule]) => rule));

export const TOKEN_FORMATS: readonly TokenFormat[] = [...ROWS, ...LATER_ROWS].map((
  [rule, title, anchors, body, lead],
) => ({ rule, title, anchors, body, lead }));

// A short name begins a word, or follows an escape.
const SHORT = String.raw`(?:(?<![a-z])|\\[nrt])`;
const KEY = "[-_. ]?(?:api[-_. ]?)?(?:key|token)";

// deno-fmt-ignore
export const NAMED_FORMATS: readonly NamedFormat[] = [
  { rule: "aws-secret-access-key", title: "AWS secret access key", name: "secret[-_. ]?access[-_. ]?key|aws[-_. ]?secret(?:[-_. ]?key)?|AKIA[A-Z0-9]{16}", value: `(?!${HEX}{40})${B64}{40}` },
  { rule: "azure-storage-key", title: "Azure Storage key", name: "AccountKey", value: `${B64}{86}==` },
  { rule: "azure-ai-key", title: "Azure OpenAI or AI Services key", name: `azure[-_. ]?openai${KEY}`, value: `${HEX}{32}` },
  { rule: "mistral-api-key", title: "Mistral API key", name: `mistral(?:ai)?${KEY}`, value: `${ALNUM}{32}` },
  { rule: "cohere-api-key", title: "Cohere API key", name: `cohere${KEY}|${SHORT}co_api_key`, value: `${ALNUM}{40}` },
  { rule: "deepgram-api-key", title: "Deepgram API key", name: `deepgram${KEY}`, value: `${HEX}{40}` },
  { rule: "wandb-api-key", title: "Weights & Biases API key", name: `wandb${KEY}`, value: `${HEX}{40}` },
  { rule: "npm-token", title: "npm token", name: ":_authToken", value: UUID },
  { rule: "pinecone-api-key", title: "Pinecone API key", name: `pinecone${KEY}`, value: UUID },
  { rule: "ollama-api-key", title: "Ollama API key", name: `ollama${KEY}`, value: `${HEX}{32}\\.${URL}{24}` },
  { rule: "cursor-api-key", title: "Cursor API key", name: `cursor${KEY}`, value: `key_${HEX}{64}` },
  { rule: "datadog-key", title: "Datadog key", name: `(?:datadog|${SHORT}dd)(?:[-_. ]?app(?:lication)?)?${KEY}`, value: `${HEX}{32}(?:${HEX}{8})?` },
  { rule: "cloudflare-token", title: "Cloudflare API token", name: `(?:cloudflare|${SHORT}cf(?=.api))${KEY}`, value: `${URL}{40}|${HEX}{37}` },
  { rule: "notion-token", title: "Notion token", name: `notion(?:[-_. ]?integration)?(?:${KEY}|[-_. ]?secret)`, value: `secret_${ALNUM}{43}` },
  { rule: "azure-shared-access-key", title: "Azure shared access key", name: "SharedAccessKey", value: `${B64}{43}=` },
  { rule: "telegram-bot-token", title: "Telegram bot token", name: `(?:telegram|${SHORT}tg|bot)${KEY}`, value: `(?<=(?<!\\d)(\\d{5,16}:))A${URL}{34}` },
];

/** What each rule finds, as a message says it. */
export function credentialTitles(): Map<string, string> {
  return new Map([
    ...[...TOKEN_FORMATS, ...NAMED_FORMATS].map(({ rule, title }) => [rule, title] as const),
    ["private-key", "private key"],
    ["database-password", "password in a database URL or connection string"],
    ["url-password", "password in a URL"],
  ]);
}
