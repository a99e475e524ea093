import assert from "node:assert/strict";
import * as fc from "fast-check";
import { alphabet, nextRun } from "../../../lib/core/secrets/_runs.ts";
import { findCredentials, readCredentials } from "../../../lib/core/secrets/credentials.ts";
import { credentialTitles } from "../../../lib/core/secrets/formats.ts";
import { SYNTHETIC_RULES, syntheticJwt, syntheticKey } from "../../support/keys.ts";

const rulesIn = (text) => findCredentials(text).map(({ rule }) => rule);
const spansIn = (text) => findCredentials(text).map(({ start, end }) => text.slice(start, end));
const url = (scheme, user, password, host) =>
  [`${scheme}://${user}`, `${password}@${host}`].join(":");
const armour = (edge, label = "PRIVATE KEY") => `-----${edge} ${label}-----`;

Deno.test("every rule has a synthetic key, and there are more than sixty", () => {
  assert.deepEqual([...credentialTitles().keys()].sort(), [...SYNTHETIC_RULES].sort());
  assert(SYNTHETIC_RULES.length > 60);
});

const SETTINGS = {
  "a sentence": (key) => `Sure, it is ${key}. Anything else?`,
  "JSON escapes": (key) => JSON.stringify(`first\n${key}\n\tlast`),
  "JSON in JSON": (key) => JSON.stringify(JSON.stringify(`"\n${key}\n"`)),
  "escaped slashes and signs": (key) =>
    JSON.stringify(key).replaceAll("/", "\\/").replaceAll("+", "\\u002B").replaceAll(
      "=",
      "\\u003d",
    ),
  "base64": (key, seed) => `data: ${btoa(`${"ab".slice(seed % 3)} ${key}`)}`,
  "base64 in a URL": (key) =>
    `https://host/v1/${btoa(`?>>? ${key}`).replaceAll("+", "-").replaceAll("/", "_")}`,
  "wrapped base64": (key) => btoa(`${key}\n`).replace(/.{76}/g, "$&\r\n  "),
  "wrapped base64 in JSON": (key) => JSON.stringify(`\n${btoa(key).replace(/.{64}/g, "$&\n")}`),
};

for (const [setting, place] of Object.entries(SETTINGS)) {
  Deno.test(`every kind is found in ${setting}, as the same secret`, () => {
    for (const rule of SYNTHETIC_RULES) {
      for (let seed = 1; seed <= 30; seed++) {
        const key = syntheticKey(rule, seed);
        const found = readCredentials(place(key, seed));
        const [{ value }] = readCredentials(key);
        assert.deepEqual(found.map((each) => [each.rule, each.value, !!each.doubtful]), [
          [rule, value, false],
        ], `${rule}, seed ${seed}`);
      }
    }
  });
}

Deno.test("a span is all of the secret and nothing else", () => {
  for (const rule of SYNTHETIC_RULES) {
    const key = syntheticKey(rule);
    const secret = /(?<=:)\w+(?=@)|(?<=(?:KEY=|Key=|TOKEN=|key = )).+/.exec(key)?.[0] ?? key;
    assert.deepEqual(spansIn(`é "${key}", then`), [secret], rule);
  }
  const encoded = btoa(`token=${syntheticKey()}`);
  assert.deepEqual(spansIn(`\\/\\u0041 "\\n${encoded}" next`), [encoded]);
});

Deno.test("a token is found after an escape, and a long prefix even inside a word", () => {
  const key = syntheticKey("github-token");
  for (const before of ["\\n", "\\u00a0", "%20", "%3D", "\\x22", "\x1b[1;32m", "密钥", "KEY_"]) {
    assert.deepEqual(spansIn(before + key), [key], before);
  }
  assert.deepEqual(rulesIn(`${"x".repeat(500)}${syntheticKey()}${"x".repeat(500)}`), [
    "anthropic-api-key",
  ]);
});

Deno.test("a token made up by hand is found", () => {
  assert.deepEqual(rulesIn(`ghp_${"a1B2c3".repeat(6)}`), ["github-token"]);
  assert.deepEqual(rulesIn(`sk-proj-${"Zq7".repeat(16)}`), ["openai-project-key"]);
});

Deno.test("an installation token is covered in its old, wide and JWT forms", () => {
  const old = syntheticKey("github-app-token");
  const wide = `${old.slice(0, 12)}-._${old.slice(15)}`;
  for (const token of [old, wide, `ghs_4815162_${syntheticJwt({ iss: "app" })}`]) {
    assert.deepEqual(spansIn(`It is ${token}.`), [token]);
  }
});

Deno.test("random tokens are not taken for placeholders", () => {
  for (const rule of ["aws-access-key-id", "gitlab-token", "huggingface-token", "twilio-api-key"]) {
    for (let seed = 0; seed < 5000; seed++) {
      assert.deepEqual(rulesIn(syntheticKey(rule, seed)), [rule], `seed ${seed}`);
    }
  }
});

Deno.test("a private key is covered however it is laid out, and when it is cut short", () => {
  const lines = syntheticKey("private-key").split("\n");
  const headers = ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,00FF", ""];
  for (
    const text of [
      lines.join(" "),
      lines.join('\\n" +\n    "'),
      lines.join("\r\n# "),
      lines.toSpliced(1, 0, ...headers).join("\n"),
      lines.slice(0, 5).join("\n"),
      lines.slice(0, -1).join("\n"),
    ]
  ) assert.deepEqual(spansIn(`key: ${text}`), [text]);
});

Deno.test("what only looks like a credential is left alone", () => {
  const body = syntheticKey("private-key").split("\n").slice(1, -1).join("\n");
  const image = body.replace(/[\n=]/g, "");
  for (
    const text of [
      `sk-ant-api03-${"x".repeat(95)}`,
      `ghp_${"0".repeat(36)}`,
      `ghp_${"A".repeat(36)}`,
      "sk-ant-api03-your-api-key-goes-here-and-is-long",
      "AKIAIOSFODNN7EXAMPLE",
      "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
      "ghp_16C7e42F292c6912E7710c838347Ae178B4a",
      "hooks.slack.com/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX",
      `sk-${"1234567890abcdef".repeat(2)}`,
      "ASIAPACIFICREGIONONE",
      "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",
      "sk-proj-management-dashboard-loading-spinner-container",
      "task-admin-3f2b8c1e-7a4d-4e9b-b6c0-91d5e8f7a2c3-3f2b8c1e-7a4d",
      "assets/chunk-fc-9e107d9d372bb6826bd81d3542a419d6.js",
      "commit 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12",
      "3f2b8c1e-7a4d-4e9b-b6c0-91d5e8f7a2c3",
      syntheticKey("stripe-secret-key").replace("sk_", "pk_"),
      syntheticKey("langfuse-secret-key").replace("sk-", "pk-"),
      syntheticJwt({ iss: "supabase", role: "anon" }),
      syntheticJwt({ sub: "1234567890", name: "John Doe", iat: 1516239022 }),
      [armour("BEGIN", "CERTIFICATE"), body, armour("END", "CERTIFICATE")].join("\n"),
      [armour("BEGIN", "PUBLIC KEY"), body, armour("END", "PUBLIC KEY")].join("\n"),
      [armour("BEGIN"), "...", armour("END")].join("\n"),
      `"${armour("BEGIN")}" + wrapEncodedPrivateKeyIntoSeveralLines(key) + "${armour("END")}"`,
      `data:image/png;base64,${image}/${syntheticKey("aws-access-key-id")}+${image}`,
      "redis://localhost:6379?owner=ann@corp.io",
      ...[
        "password",
        "${DB_PASSWORD}",
        "$PGPASS",
        "$(password)",
        "%(password)s",
        "#{password}",
        "[YOUR-PASSWORD]",
        "(password)",
        "D1fficultP%40ssw0rd",
        "<password>",
        "{{pw}}",
        "****",
        "changeme",
        "app",
      ]
        .map((password) => url("postgres", "app", password, "db.internal")),
    ]
  ) assert.deepEqual(rulesIn(text), [], text);
});

Deno.test("what is often harmless is hidden, but marked as doubtful", () => {
  for (
    const text of [
      syntheticJwt({ sub: "u1", iat: 1_700_000_000, exp: 1_700_003_600 }),
      url("postgres", "app", "sunshine", "localhost"),
      url("https", "ann", "open%40up", "host.internal"),
      `${syntheticKey("private-key").split("\n", 2).join(" ")}. ${armour("END")}`,
    ]
  ) assert.deepEqual(readCredentials(text).map(({ doubtful }) => doubtful), [true], text);
});

Deno.test("a password is covered when it holds an at sign, opens with a digit or has no user", () => {
  assert.deepEqual(spansIn(url("mongodb+srv", "app", "t7@Kq9!z", "c0.internal/x")), ["t7@Kq9!z"]);
  assert.deepEqual(spansIn(url("postgres", "app", "8#uVb7EKhD", "db.internal")), ["8#uVb7EKhD"]);
  assert.deepEqual(spansIn(url("redis", "", "h4Tq92zk", "cache:6379")), ["h4Tq92zk"]);
  assert.deepEqual(rulesIn(url("https", "x", syntheticKey("github-token"), "github.com")), [
    "github-token",
  ]);
});

Deno.test("a password is no template for holding some brackets", () => {
  for (
    const password of [
      "hP7N$(wfPc*16",
      "k2${Vq8-zLm",
      "Zr%(4tq!9W",
      "(pTH0-)(mY!hJ*u)",
      "#k8Tq2-vLx9]",
    ]
  ) {
    assert.deepEqual(spansIn(url("postgres", "app", password, "db.internal")), [password]);
  }
});

const PASSWORD = ["t7Kq9", "zLm2x"].join("!");

Deno.test("a connection string's password is found, with its user and host", () => {
  for (
    const written of [
      "Driver={SQL Server};Server=db.internal,1433;Uid=app;Pwd=%;",
      "Data Source=db.internal;User ID=app;Password=%",
      "Password=%;User Id=app;Host=db.internal",
      "Server = db.internal; User Id = app; Password = '%';",
      '<add connectionString="Server=tcp:db.internal;UID=app;PWD={%}"/>',
      'c = "Server=db.internal;User=app;Password=\\"%\\";"',
      "jdbc:mysql://db.internal:3306/shop?user=app&amp;password=%&amp;ssl=true",
      "jdbc:sqlserver://db.internal:1433;user=app;password=%;",
      "jdbc:db2://db.internal:50000/shop:password=%;user=app;",
      "jdbc:oracle:thin:app/%@//db.internal:1521/shop",
      "postgresql://db.internal/shop?password=%&user=app",
      'connect("host=db.internal port=5432 user=app password=% sslmode=require")',
      "DSN=password='%' user=app host=db.internal",
    ]
  ) {
    const text = written.replace("%", PASSWORD);
    const found = readCredentials(text).map((each) => [each.rule, each.account, each.doubtful]);
    assert.deepEqual(found, [["database-password", "app@db.internal", false]], written);
    assert.deepEqual(spansIn(text), [PASSWORD], written);
  }
  assert.deepEqual(spansIn(["Server=a.b;Pwd=", "{one;two}"].join("")), ["one;two"]);
});

Deno.test("a template, a variable or a lone assignment is no connection string", () => {
  const variables = ["${PW}", "$PW", "%s", "{0}", "{pw}", "{cfg.pw}", "{password1}", "<pw>", "***"];
  for (
    const text of [
      ...[...variables, "$(DbPassword)", "myPassword", "settings.db_password", '" + pw + "']
        .flatMap((password) => [
          `Server=db.internal;User Id=app;Password=${password};`,
          `jdbc:mysql://db.internal/shop?user=app&password=${password}`,
          `jdbc:mysql://db.internal/shop?user=app&amp;password=${password}&amp;ssl=true`,
          `host=db.internal user=app password=${password}`,
        ]),
      `password=${PASSWORD}`,
      `connect(host=address, password=hunter42x, user=name)`,
      "host=options.host;password=options.secretWord;",
      `https://shop.example/login?user=app&password=${PASSWORD}`,
    ]
  ) assert.deepEqual(rulesIn(text), [], text);
});

Deno.test("a header is found in text, however it is written", () => {
  const token = syntheticKey("npm-token").slice(4);
  const signed = `AWS4-HMAC-SHA256 Credential=a/b, SignedHeaders=host;date, Signature=${token}`;
  for (
    const [text, secret = token] of [
      [`GET / HTTP/1.1\r\nauthorization: Bearer ${token}\r\nAccept: */*`],
      [`curl -H 'X-Api-Key: ${token}' https://host`],
      [`{'Authorization': 'Token ${token}'}`],
      [`headers.set("Proxy-Authorization", "${token}")`],
      [`Authorization:\n    - Bearer ${token}`],
      [`- name: x-auth-token\n  value: ${token}`],
      [`Authorization: Basic ${btoa(`a:${PASSWORD}`)}`, btoa(`a:${PASSWORD}`)],
      [`Authorization: ${signed}\nDate: 1`, signed],
      [`Set-Cookie: id=${token}; Path=/; HttpOnly`, `id=${token}; Path=/`],
    ]
  ) {
    assert.deepEqual([rulesIn(text), spansIn(text)], [["header"], [secret]], text);
    assert.deepEqual(readCredentials(text), []);
  }
  assert.deepEqual(rulesIn(`Authorization: Bearer ${syntheticKey("npm-token")}`), ["npm-token"]);
});

Deno.test("a header in a manual or in code is left alone", () => {
  for (
    const text of [
      ...["<token>", "$OPENAI_API_KEY", "${token}", "YOUR_API_KEY", "{api_key1}", "token", "abc123"]
        .flatMap((value) => [`Authorization: Bearer ${value}`, `x-api-key: ${value}`]),
      '"Authorization": "Bearer " + accessToken2',
      '{"x-api-key": process.env.API_KEY_2, "api-key": getKey2()}',
      `Authorization: Basic ${btoa("user:pass")}`,
      "Authorization: required. Prior authorization: PA-20240517. Basic authorization: explained",
      'document.cookie = "theme=dark; path=/; max-age=31536000"',
    ]
  ) assert.deepEqual(rulesIn(text), [], text);
});

Deno.test("a long random value is hidden under a secret's name, and scan leaves it out", () => {
  const value = syntheticKey("npm-token").slice(4);
  for (
    const [text, secret = value] of [
      [`{'api_key': '${value}'}`],
      [`Your API key is ${value}.`],
      [`https://host/?access_token=${value}&page=2`],
      [`PGPASSWORD=${value}!x9 psql`, `${value}!x9`],
      [`deploy --api-key ${value} now`],
      [`docker login --db-password "${value}"`],
      [`curl -u admin:${value} https://host`],
      [`mysql -u root -p${value} shop`],
    ]
  ) {
    assert.deepEqual([rulesIn(text), spansIn(text)], [["named-secret"], [secret]], text);
    assert.deepEqual(readCredentials(text), []);
  }
  assert.deepEqual(rulesIn(`api_key=${syntheticKey("npm-token")}`), ["npm-token"]);
  for (
    const text of [
      ...[`docker login --password-stdin ${value}`, `mkdir -p${value}`, `git push -u ${value}`],
      ...[`pip install -U git+https://host/${value}`, `pg_dump --no-password ${value}`],
      ...["key", "token", "api_key_id", "next_page_token", "password_hash"]
        .map((name) => `${name}: ${value}`),
      ...[
        ...["YOUR_OPENAI_API_KEY_GOES_HERE", "process.env.OPENAI_API_KEY_2", "x".repeat(32)],
        ...[`pk_live_${value}`, "/run/secrets/db_pw_2024_v3", "2026-12-25T20.38.28.000Z"],
        ...["azureADTokenProvider", "ed25519.Ed25519PrivateKey", "[xai-api-key-5d41402abc4b]"],
        "1234567890abcdef".repeat(2),
      ].map((value) => `api_key: ${value}`),
    ]
  ) assert.deepEqual(rulesIn(text), [], text);
});

Deno.test("a token that only counts is hidden, but marked as doubtful", () => {
  const counting = "1234567890abcdef".repeat(4);
  for (
    const text of [
      `ghp_${counting.slice(0, 36)}`,
      `ghp_${"abcdefghijklmnopqrstuvwxyz0123456789"}`,
      `whsec_${counting}`,
      `shpat_${counting.slice(0, 32)}`,
      `DD_API_KEY=${counting.slice(0, 32)}`,
    ]
  ) assert.deepEqual(readCredentials(text).map(({ doubtful }) => doubtful), [true], text);
});

Deno.test("a bot's token is found in its URL, and an old Notion token after its name", () => {
  const bot = syntheticKey("telegram-bot-token").split("=")[1];
  assert.deepEqual(rulesIn(`https://api.telegram.org/bot${bot}/getMe`), ["telegram-bot-token"]);
  const secret = `secret_${syntheticKey("groq-api-key").slice(4, 47)}`;
  assert.deepEqual(spansIn(`NOTION_TOKEN=${secret} OTHER_TOKEN=${secret}`), [secret]);
});

Deno.test("percent-encoding changes no rule, value or account that was found without decoding", () => {
  const read = (text) =>
    readCredentials(text).map(({ rule, value, account }) => [rule, value, account]);
  assert.deepEqual(read(url("redis", "a%40b", "t7%2FKq9z", "db.internal?to=c%40d.io")), [
    ["database-password", "t7%2FKq9z", "a%40b@db.internal"],
  ]);
  const key = `bedrock-api-key-${syntheticKey("groq-api-key").slice(4)}`;
  assert.deepEqual(read(`${key}%2Bq7`), [["bedrock-short-term-key", key, undefined]]);
  assert.deepEqual(spansIn(`${key}%2Bq7`), [`${key}%2Bq7`]);
});

Deno.test("matches are in order and apart", () => {
  const [a, b] = [syntheticKey("npm-token"), syntheticKey("groq-api-key")];
  const encoded = btoa(`${a} ${b}`);
  const pem = syntheticKey("private-key");
  assert.deepEqual(spansIn(`${pem} ${b},${encoded} ${a}`), [pem, b, encoded, a]);
});

Deno.test("skipping through text finds the runs that reading all of it finds", async () => {
  const members = alphabet("");
  const text = fc.array(fc.constantFrom("a", "bb", "12345", " ", "é"), { size: "medium" });
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 12 }), (parts, shortest) => {
      const joined = parts.join("");
      const found = [];
      for (let run, from = 0; (run = nextRun(joined, members, shortest, from, joined.length));) {
        found.push([run.start, from = run.end]);
      }
      const runs = joined.matchAll(new RegExp(`[a-z\\d]{${shortest},}`, "g"));
      assert.deepEqual(found, [...runs].map((run) => [run.index, run.index + run[0].length]));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("long runs of near misses neither hang nor hide what follows", () => {
  const key = syntheticKey();
  const units = ["a", "sk-", "-eyJ", "\\", "redis://a:", armour("BEGIN"), "QUFB", "ghs_1_eyJ"];
  for (const unit of units) {
    assert(spansIn(`${unit.repeat(1e6 / unit.length)} ${key}`).at(-1).endsWith(key), unit);
  }
  for (
    const unit of ["%25", "=1+11", "Server=a;Pwd=", "cookie:", "cookie: a=", "H4sI", "value: "]
  ) {
    assert(spansIn(`${unit.repeat(1e5 / unit.length)} ${key}`).at(-1).endsWith(key), unit);
  }
  assert.equal(findCredentials(key + "aZ9".repeat(7e6))[0].end, key.length + 21e6);
});
