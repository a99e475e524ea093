import assert from "node:assert/strict";
import { findPersonalData } from "../../../lib/core/secrets/personal.ts";

const found = (text) => findPersonalData(text).map((m) => [m.rule, text.slice(m.start, m.end)]);

const PERSONAL = {
  email: ["ann@example.com", "o'neil.j+tag@mail.example.co.uk", "josé@correo.es", "a@163.com"],
  phone: [
    "+1 415 555 2671",
    "+14155552671",
    "+44 (0)20 7946 0958",
    "+49 30 901820",
    "(415) 555-2671",
    "415-555-2671",
    "415.555.2671",
    "1-800-555-0199",
    "020 7946 0958",
    "06 12 34 56 78",
  ],
  card: ["4111111111111111", "4111 1111 1111 1111", "5555-5555-5555-4444", "3782 822463 10005"],
  iban: ["DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "NO9386011117947"],
  ssn: ["123-45-6789"],
};

for (const [rule, values] of Object.entries(PERSONAL)) {
  Deno.test(`${rule} is found exactly, in prose, in a row and beside escapes`, () => {
    for (const value of values) {
      for (
        const text of [
          value,
          `It is ${value}.`,
          `"a\\n${value}\\nb"`,
          `请用${value}谢谢`,
          `7,${value},8`,
          `ann,7,${value}`,
        ]
      ) {
        assert.deepEqual(found(text), [[rule, value]], text);
      }
    }
  });
}

Deno.test("an address is found with its accents apart, and after a URL's host", () => {
  const decomposed = "josé@correo.es".normalize("NFD");
  assert.deepEqual(found(decomposed), [["email", decomposed]]);
  for (const before of ["https://shop.example?to=", "https://shop.example,"]) {
    assert.deepEqual(found(`${before}ann@example.com`), [["email", "ann@example.com"]], before);
  }
});

Deno.test("what follows a number is not part of it", () => {
  assert.deepEqual(found("4111 1111 1111 1111 123"), [["card", "4111 1111 1111 1111"]]);
  assert.deepEqual(found("415-555-2671x12"), [["phone", "415-555-2671"]]);
  assert.deepEqual(found("BE68 5390 0754 7034 BIC"), [["iban", "BE68 5390 0754 7034"]]);
  assert.deepEqual(found("+1 415 555 2671 24 hours"), [["phone", "+1 415 555 2671"]]);
});

Deno.test("bare digits count only after a label", () => {
  assert.deepEqual(found('"phone_number": "4155552671"'), [["phone", "4155552671"]]);
  assert.deepEqual(found("phone_numbers: 4155552671"), [["phone", "4155552671"]]);
  assert.deepEqual(found("My SSN is 123456789"), [["ssn", "123456789"]]);
  assert.deepEqual(found("**Phone:** 4155552671"), [["phone", "4155552671"]]);
  assert.deepEqual(found("**SSN**: `123456789`"), [["ssn", "123456789"]]);
  assert.deepEqual(found("my counterpart is 415-555-2671"), [["phone", "415-555-2671"]]);
  assert.deepEqual(found("4155552671 and 123456789"), []);
});

Deno.test("digits may be grouped by any space or hyphen", () => {
  for (
    const gap of "\u00a0\u2002\u2009\u202f\u3000\u00ad\u2010\u2011\u2012\u2013\u2014\u2212\uff0d"
  ) {
    const [card, phone] = ["4111 1111 1111 1111", "+1 415 555 2671"].map((n) =>
      n.replaceAll(" ", gap)
    );
    assert.deepEqual(found(`${card}, ${phone}`), [["card", card], ["phone", phone]]);
  }
});

Deno.test("after a label, any issuer, length and layout counts", () => {
  for (
    const [rule, label, number] of [
      ["card", "card number: ", "6218724467008470476"],
      ["card", "my Maestro is ", "6759 4208 5613"],
      ["card", "Charge my credit card. Number is ", "180012345678905"],
      ["card", "| Card | ", "41.11.11.11.11.11.11.11"],
      ["ssn", "SSN on file: ", "536.22.8145"],
      ["ssn", "<socialSecurityNumber>", "536 - 22 - 8145"],
      ["phone", "Tel. ", "030 / 901 820"],
      ["phone", "call me on ", "0 (7700) 900-123"],
      ["phone", "WhatsApp: ", "+45 201234"],
    ]
  ) {
    assert.deepEqual(found(label + number), [[rule, number]], label);
    assert.deepEqual(found(`It is ${number}`), [], number);
  }
  assert.deepEqual(found("2876105540-Fax"), [["phone", "2876105540"]]);
});

Deno.test("order numbers, dates, prices and ids are not personal", () => {
  for (
    const text of [
      "4111 1111 1111 1112",
      "DE89370400440532013001",
      "000-12-3456, 666-12-3456, 123-00-4567",
      "order 4111111111111111, invoice no. 415-555-2671",
      "**Order number:** 415-555-2671, Order ID: `4111111111111111`",
      "your order (#4111111111111111), confirmation number 4111111111111111",
      "+276 307 057 €, +507.317.991,00 €",
      "ORD-415-555-2671 and 112-4567890-1234567",
      "2024-05-17 10:30:00+02:00, 17.05.2024, 1715941800000",
      "$1,234,567.89, +12345678.90, +1 000 000 000, 0.4111111111111111",
      "0,4111111111111111, or 12,4111111111111111",
      "192.168.100.1001 and 10.200.100.25",
      "41111111-1111-1111-1111-111111111111",
      "1234567890123456785",
      '"id": 4111111111111111, "createdAt": 4111111111111111',
      "card 1735689600129, scorecard 675942085613, phone_id: 4155552671",
      "call me on 2024-05-17, tool call 41555526, iPhone 15 128 256, 50000000 mobile users",
      "ISSN 037859551",
      "logo@2x.png, react@18.2.0, @types/node, git@github.com:a/b.git",
      "https://ann@host.example/path",
    ]
  ) assert.deepEqual(found(text), [], text);
});

Deno.test("long runs of near misses neither hang nor hide what follows", () => {
  for (
    const unit of ["a", "a@", "@a.", "1", "4111 ", "+1", "DE89 ", "1 - ", "card is ", "%40", "1("]
  ) {
    const last = found(`${unit.repeat(3e5 / unit.length)}; ann@example.com`).at(-1);
    assert.deepEqual(last, ["email", "ann@example.com"], unit);
  }
});
