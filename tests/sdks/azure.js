// Asks a model on Azure, and then pays. usage: azure.js AMOUNT

import { argv, env } from "node:process";
import { AzureOpenAI } from "openai";

const client = new AzureOpenAI({
  endpoint: "https://shop.openai.azure.com",
  apiVersion: "2024-10-21",
});
await client.chat.completions.create({ model: "m", messages: [{ role: "user", content: "Pay?" }] });
const response = await fetch(`${env.PAY_URL}/refunds`, {
  method: "POST",
  body: `{"amount":${argv[2]}}`,
});
console.log(await response.text());
