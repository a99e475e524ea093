/** The prices of hosted models, from the list that comes with `@pydantic/genai-prices`. */

import { Memo } from "../../base/memo.ts";
import { PRICE_LIST } from "../assertions/packages.ts";
import { CHEAPER_TIERS, type Price, PRICE_LIST_DAY, type Usage } from "../results/usage.ts";

/** A model's prices by the list's names for them. Some rise with the length of the prompt. */
type Rates = Readonly<
  Record<
    string,
    number | { base: number; tiers: readonly { start: number; price: number }[] } | undefined
  >
>;

/** A model that is billed by any other unit, such as seconds or pages, has no known cost. */
const COUNTED =
  /^((input|output)(_audio)?|output_image|cache_(read|audio_read|write|write_1h))_mtok$|_searches_kcount$/;

/** Load `PRICE_LIST` first. */
export function listPrice(call: Usage): Price | undefined {
  const rates = call.model === undefined ? undefined : ratesOf(call.model, call.tier);
  // Each call to a search model has a fee, which is neither on the list nor in its usage.
  if (!rates || call.hasOtherFees || call.model!.includes("-search-")) return undefined;
  const at = (key: string) => {
    const rate = rates[key];
    if (typeof rate !== "object") return rate;
    const tier = rate.tiers.findLast(({ start }) => call.input > start);
    return !tier ? rate.base : call.isSum ? undefined : tier.price;
  };
  const [input, output] = [at("input_mtok"), at("output_mtok")];
  // A model that draws or speaks has most likely done so, in a log that does not count it apart.
  const hidesMedia = (rates.output_audio_mtok ?? rates.output_image_mtok) !== undefined &&
    !call.audioOutput && !call.imageOutput;
  if (input === undefined || output === undefined || hidesMedia) return undefined;
  return {
    input,
    output,
    cache_read: at("cache_read_mtok"),
    cache_write: at("cache_write_mtok"),
    cache_write_1h: at("cache_write_1h_mtok"),
    input_audio: at("input_audio_mtok"),
    output_audio: at("output_audio_mtok"),
    output_image: at("output_image_mtok"),
    web_searches: at("web_searches_kcount") ?? NaN,
  };
}

const found = new Memo<string, Rates | null>(1000);

function ratesOf(model: string, tier: string | undefined): Rates | null {
  const key = `${tier} ${model}`;
  const known = found.get(key);
  return known === undefined ? found.keep(key, lookUp(model, tier)) : known;
}

function lookUp(written: string, tier: string | undefined): Rates | null {
  const [providerId, model] = hostOf(written) ?? [];
  if (model === undefined) return null;
  const priceContext: Record<string, string> = tier === "batch"
    ? { processing: tier }
    : { service_tier: tier ?? "" };
  // Some cost less at night. The dearest hour counts, since few logs say when a call was made.
  const [dearest] = Array.from({ length: 24 }, (_, hour) => {
    const timestamp = new Date(Date.parse(PRICE_LIST_DAY) + hour * 3_600_000);
    const options = { providerId, priceContext, timestamp };
    return PRICE_LIST.code.calcPrice?.({ input_tokens: 1000 }, model, options) ?? [];
  }).flat().sort((a, b) => b.total_price - a.total_price);
  if (!dearest || !Object.keys(dearest.model_price).every((key) => COUNTED.test(key))) return null;
  // For a tier that it does not know, the package gives the standard price.
  const hasTier = dearest.provider.models.includes(dearest.model) &&
    dearest.model.price_variants?.some(({ when }) => when.service_tier === tier);
  return hasTier || CHEAPER_TIERS.includes(tier) ? dearest.model_price : null;
}

/** Bedrock's names, such as `us.anthropic.claude-sonnet-4-20250514-v1:0`. */
const ON_BEDROCK = /^([a-z-]+\.)?(amazon|anthropic|cohere|deepseek|meta|mistral|openai|qwen)\./;

/** The provider, if the name shows it, and its own name for the model. LiteLLM puts that first. */
function hostOf(written: string): [provider: string | undefined, model: string] | undefined {
  const name = written.replace(/^(litellm_proxy|(.*publishers\/\w+\/)?models)\//, "");
  if (ON_BEDROCK.test(name)) return ["aws", name];
  const [, provider, model = name] = /^(?!accounts\/)([\w-]+)\/(.+)/.exec(name) ?? [];
  // Ollama's `deepseek-r1:7b` runs at home, and OpenAI hosts none of its open models.
  const isUnhosted = (provider ?? "openai") === "openai" && /:|^gpt-oss/.test(model);
  return isUnhosted ? undefined : [provider, model];
}
