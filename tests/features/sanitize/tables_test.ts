import assert from "node:assert/strict";
import { sanitize } from "../../../mod.ts";
import { project } from "../../support/cli.ts";

async function sanitized(text, name = "a.csv") {
  using scratch = project({ [name]: text });
  await sanitize(scratch.path(name), { inPlace: true });
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    Deno.readFileSync(scratch.path(name)),
  );
}

Deno.test("a table keeps its mark, separator, quotes and line ends", async () => {
  const mail = ["desk", "postbox.org"].join("@");
  for (
    const [form, name] of [
      ['\ufeffFor MAIL\r\n\r\n"id";text;n\r\n007;"Say ""hi""\nto MAIL" ;0,5\r\n;;\r\n"8";MAIL;'],
      ['id,args\n1,"{""to"": ""MAIL""}"\n'],
      ["id\ttext\r1\ta, MAIL\r", "a.tsv"],
    ]
  ) {
    const written = await sanitized(form.replaceAll("MAIL", mail), name);
    assert.equal(written, form.replaceAll("MAIL", "[email-1]"));
  }
});

Deno.test("a column's name says what its cells are", async () => {
  const text = await sanitized("order,phone\n4152867308,4152867309\n");
  assert.equal(text, "order,phone\n4152867308,[phone-1]\n");
  const pairs = (ssn) => `name,value\nssn,${ssn}\norder,536228146\n`;
  assert.equal(await sanitized(pairs("536228145")), pairs("[ssn-1]"));
});

Deno.test("a table whose cells cannot be told apart is refused", async () => {
  await assert.rejects(sanitized('id,text\n1,"a\n2,b\n'), /a\.csv:2:3: a cell opens with a quote/);
  await assert.rejects(sanitized("id,text\n1,a\n2,b,c\n"), /a\.csv:3:5: the row has 3 cells/);
});
