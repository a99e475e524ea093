/** An agent that asks a model so many times. With `history`, each request repeats the earlier ones. */

const [count, keepsHistory] = [Number(Deno.args[0]), Deno.args[1] === "history"];
const messages: object[] = [];
for (let turn = 0; turn < count; turn++) {
  if (!keepsHistory) messages.length = 0;
  const content = `Question ${turn}. ${
    "The order was packed, and will ship today. ".repeat(keepsHistory ? 40 : 1)
  }`;
  messages.push({ role: "user", content });
  const body = JSON.stringify({ model: "instant", messages });
  const response = await fetch(`${Deno.env.get("MODEL_URL")}/v1/chat/completions`, {
    method: "POST",
    body,
  });
  messages.push((await response.json()).choices[0].message);
}
console.log("done");
