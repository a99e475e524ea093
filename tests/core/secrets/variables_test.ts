import assert from "node:assert/strict";
import { secretsInVariable } from "../../../lib/core/secrets/variables.ts";

const OPAQUE = ["gw7", "Hq2", "Lm9", "Xv4", "Tz8", "cR5", "nB1"].join("");

Deno.test("a variable is a secret by the words of its name", () => {
  const secrets = "CRM_API_TOKEN PGPASSWORD DB_PASS SECRET_KEY_BASE STRIPE_KEY crm_token_2 GH_PAT";
  for (const name of secrets.split(" ")) {
    assert.deepEqual(secretsInVariable(name, OPAQUE), [OPAQUE], name);
  }
  const others = "MAX_TOKENS GIT_AUTHOR_NAME KEYBOARD PWD OLDPWD TOKEN_URL SSH_AUTH_SOCK PATH";
  for (const name of others.split(" ")) assert.deepEqual(secretsInVariable(name, OPAQUE), [], name);
});

Deno.test("short and common values, and paths, are left alone", () => {
  const paths = ["/run/secrets/crm", "~/.crm", "C:\\keys\\crm", "keys/crm.json"];
  for (const value of ["a1B2c3", "disabled", "changeme", "test-api-key", ...paths]) {
    assert.deepEqual(secretsInVariable("CRM_TOKEN", value), [], value);
  }
  assert.deepEqual(secretsInVariable("CACHE_KEY", "daily-orders"), []);
  for (const value of ["correct-horse", `/${OPAQUE}`, `{"key": "${OPAQUE}"}`]) {
    assert.deepEqual(secretsInVariable("DB_PASSWORD", value), [value]);
  }
});

Deno.test("a secret is known without its scheme, and line by line", () => {
  assert.deepEqual(secretsInVariable("CRM_AUTH", `Bearer ${OPAQUE}\n`), [OPAQUE]);
  assert.ok(secretsInVariable("SIGNING_SECRET", `one\n${OPAQUE}`).includes(OPAQUE));
});
