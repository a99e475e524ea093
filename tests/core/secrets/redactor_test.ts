import assert from "node:assert/strict";
import { Redactor } from "../../../lib/core/secrets/redactor.ts";

Deno.test("a key is masked with any of its characters escaped, in text that is not JSON", () => {
  for (const key of ["tango/7+Lantern", "nine~lamps"]) {
    const redactor = new Redactor({ keys: [key] });
    const mask = redactor.mask();
    for (const every of [1, 2, 5]) {
      for (const slashes of [1, 2, 3, 4]) {
        const escaped = [...key].map((character, at) =>
          (at + 1) % every > 0
            ? character
            : `${"\\".repeat(slashes)}u00${character.charCodeAt(0).toString(16).toUpperCase()}`
        ).join("");
        for (const before of ['{"cut": "', "C:\\"]) {
          const text = `${before}${escaped}, and so on`;
          const shown = [redactor.names(text), redactor.withoutKeys(text), mask.value(text)];
          for (const each of [...shown, mask.wording(text)]) {
            assert.match(each, /^(?:\{"cut": "|C:\\?)\[masked:secret\], and so on$/, text);
          }
        }
      }
    }
  }
});

Deno.test("a key is masked in base64 and in a URL, however that is encoded", () => {
  const key = "tango/7+Lantern nine=";
  const redactor = new Redactor({ keys: [key] });
  const encoded = [
    ...["", "a:", "me:", "ann:"].map((user) => btoa(user + key)),
    encodeURIComponent(key),
    encodeURIComponent(key).replace("%2F", "/"),
    encodeURIComponent(encodeURIComponent(key)),
    new URLSearchParams({ key }).toString().slice("key=".length),
  ];
  for (const text of encoded.map((each) => `sent ${each} twice`)) {
    for (const shown of [redactor.withoutKeys(text), redactor.mask().value(text)]) {
      assert.equal(shown, "sent [masked:secret] twice", text);
    }
  }
  assert.equal(
    redactor.withoutKeys(btoa("nothing to be hidden here")),
    btoa("nothing to be hidden here"),
  );
});
