import assert from "node:assert/strict";
import { compileSchema } from "../../../../lib/core/assertions/jsonschema/compile.ts";
import { FORMATS } from "../../../../lib/core/assertions/jsonschema/_formats.ts";
import { divides } from "./_helpers.ts";

const EXAMPLES = {
  "date-time": [
    ["2024-02-29T09:30:00.5+01:00", "2016-12-31t18:59:60-05:00"],
    ["2025-01-31T09:30:00", "2025-01-31 09:30:00Z", "2016-12-31T12:00:60Z"],
  ],
  "date": [["2000-02-29"], ["1900-02-29", "2025-13-01", "2025-1-1", "2025-01-31\n"]],
  "time": [["09:30:00Z"], ["09:30:00", "24:00:00Z"]],
  "duration": [["P3DT12H", "P2W"], ["P", "PT", "3 days"]],
  "email": [["a.b+c@example.com", '"a b"@[IPv6:::1]'], ["a..b@example.com", "a@", "é@example.com"]],
  "idn-email": [["é@bücher.example"], ["é"]],
  "hostname": [["a-1.example"], ["-a.example", "a_b", "a..b", "a".repeat(64), "bücher.example"]],
  "idn-hostname": [["bücher.example"], ["bü cher", "\u0301a"]],
  "ipv4": [["192.0.2.255"], ["192.0.2.256", "192.0.2", "192.0.2.01", "192.0.2.1."]],
  "ipv6": [["::", "2001:db8::192.0.2.1"], ["1::2::3", "1:2:3:4:5:6:7", "1:2:3:4::5:6:7:8"]],
  "uri": [["https://u@example.com:1/a%20?b#c", "urn:a"], ["/a", "a:b c", "a:%2", "a:#b#", "a:é"]],
  "uri-reference": [["../a", ""], ["a\\b", "1:a"]],
  "iri": [["https://bücher.example/é"], ["é"]],
  "iri-reference": [["é"], ["é é"]],
  "uri-template": [["/a/{b}{?c,d*}"], ["/{a", "{}"]],
  "uuid": [["123e4567-E89B-12d3-a456-426614174000"], ["123e4567e89b12d3a456426614174000"]],
  "json-pointer": [["", "/a~1b"], ["a", "/~"]],
  "relative-json-pointer": [["0#", "1/a"], ["/a", "01"]],
  "regex": [["^\\p{L}+$"], ["(", "a".repeat(10_001)]],
};

for (const format of FORMATS.keys()) {
  Deno.test(`format: ${format}`, () => {
    const [valid, invalid] = EXAMPLES[format];
    divides({ format }, [...valid, 1], invalid);
    divides({ format }, invalid, [], { formats: false });
  });
}

Deno.test("an unknown format is ignored", () => divides({ format: "phone" }, ["a"], []));

Deno.test("no format hangs on long text", () => {
  for (const start of ["", "P", "a://", "a@[", "{", "09:30:00."]) {
    for (const unit of ["1", "a.", "a:", "@", "{", "{a}"]) {
      const text = `${start}${unit.repeat(200_000)}\0~`;
      for (const [name, { test }] of FORMATS) assert.equal(test(text), false, name);
    }
  }
});

Deno.test("another spelling of a format is a slip, and a generator's own format is not", () => {
  const helpsFor = (format, options?) =>
    compileSchema({ format }, options).slips.map(({ help }) => help);
  assert.deepEqual(
    ["datetime", "E-Mail", "url", "date-time", "int64"].map((name) => helpsFor(name)),
    [
      ['did you mean "date-time"?'],
      ['did you mean "email"?'],
      ['did you mean "uri"?'],
      [],
      [],
    ],
  );
  assert.deepEqual(helpsFor("datetime", { formats: false }), []);
});
