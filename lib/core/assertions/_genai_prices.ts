// A lazily imported npm package survives bundling only behind a module of our own.
export { calcPrice } from "@pydantic/genai-prices";
