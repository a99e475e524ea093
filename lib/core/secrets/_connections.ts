/** The passwords in URLs, and in the connection strings of ODBC, ADO.NET, JDBC and libpq. */

import { isMadeOfWords, isStockPassword, isVariable } from "./_placeholders.ts";
import { LATER_RULES } from "./formats.ts";
import type { Credential } from "./match.ts";

/** A password, where it begins, and what it opens. */
interface Login {
  readonly password: string;
  readonly start: number;
  readonly user: string;
  readonly host: string;
  readonly isDatabase: boolean;
}

/** Adds the passwords in `text` to `found`. The span is the password alone. */
export function findPasswords(text: string, found: Credential[]): void {
  const logins: Login[] = [];
  readUrls(text, logins);
  readConnectionStrings(text, logins);
  if (logins.length === 0) return;
  const tokens = new Map(found.map(({ start }, index) => [start, index]));
  for (const { password, start, user, host, isDatabase } of logins) {
    if (isStockPassword(password, user)) continue;
    // A token that is used as a password is reported as that token.
    const index = tokens.get(start) ?? found.length;
    if (index < found.length && !LATER_RULES.has(found[index].rule)) continue;
    const isLocal = !host.includes(".") || /^127\.|^0\.0\.0\.0$|^\./.test(host);
    found[index] = {
      rule: isDatabase ? "database-password" : "url-password",
      start,
      end: Math.max(start + password.length, found[index]?.end ?? 0),
      value: password,
      account: `${user}@${host.toLowerCase()}`,
      doubtful: !isStrong(password) && (!isDatabase || isLocal),
    };
  }
}

function isStrong(written: string): boolean {
  const password = written.replace(/%[\da-f]{2}/gi, "%");
  if (password.length >= 12 && !isMadeOfWords(password)) return true;
  return password.length >= 8 && /\d/.test(password) && /[a-z]/i.test(password);
}

const DATABASES = "postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|valkey|amqps?|mssql|sqlserver|" +
  "oracle|clickhouse|cockroachdb|redshift|snowflake|neo4j|bolt|couchbase|cassandra";
const OTHER_SCHEMES = "https?|wss?|s?ftps?|smtps?|imaps?|ldaps?|mqtts?|nats|ssh|socks5h?";
const WITH_PASSWORD = new RegExp(
  String.raw`://(?<=(?:(${DATABASES})|${OTHER_SCHEMES})(?:\+\w{1,20})?://)` +
    String.raw`([^\s:/"'\x60\\]{0,128}):([^\s/"\x60\\]{3,256})@([\w.-]{1,255}|\[[\da-f:]+\]|[$<{])`,
  "iy",
);

function readUrls(text: string, logins: Login[]): void {
  for (let at = -1; (at = text.indexOf("://", at + 1)) !== -1;) {
    WITH_PASSWORD.lastIndex = at;
    const url = WITH_PASSWORD.exec(text);
    if (!url) continue;
    const [, database, user, password, host] = url;
    // A port and then a query or a list that holds an address is no password.
    if (/^\d{2,5}[?#,;')]/.test(password)) continue;
    const start = at + "://".length + user.length + 1;
    logins.push({ password, start, user, host, isDatabase: database !== undefined });
  }
}

// Looking back from the last character is five times as fast as looking for the words.
const SIGN = /[=:](?<=(?:assword|pwd) ?=|jdbc:oracle:)/gi;
const ORACLE =
  /\w{3,4}:(\w{1,128})\/([^\s@"'\x60\\]{3,256})@\/{0,2}(?:tcps?:\/\/)?([\w.-]{0,255})/y;
// The other settings are looked for this far to either side, within the line.
const REACH = 400;
const KEY_REACH = 16;

/** How one family of drivers writes its settings. */
interface Dialect {
  /** Matches the end of what stands before a password. */
  readonly key: RegExp;
  /** The password is the first group that took part. */
  readonly value: RegExp;
  /** Without a host or the like, a password is only some program's variable. */
  readonly host: RegExp;
}

const IN_URL = new RegExp(
  String.raw`(?:jdbc:[\w:-]{1,40}?|${DATABASES}):(?://|@/{0,2})(?:[^\s/@;?]{1,200}@)?([\w.-]*)`,
  "i",
);
const BETWEEN_SEMICOLONS =
  /\{((?:[^}"\n]|\}\}){3,256})\}(?!\})|'([^'"\n]{3,256})'|\\*"([^\s"\\+]{3,256})\\*"(?=;|\\*"|$)|([^\s;"'\x60\\<]{3,256})/dy;
const DIALECTS: readonly Dialect[] = [
  { key: /[?&](?:amp;)?(?:password|pwd)=$/i, value: /([^\s&"'\x60\\<]{3,256})/dy, host: IN_URL },
  { key: /(?<!&amp)[;:](?:password|pwd)=$/i, value: BETWEEN_SEMICOLONS, host: IN_URL },
  {
    key: /(?:^|[;"'\x60>:=]|\\n) ?(?:password|pwd) ?= ?$/i,
    value: BETWEEN_SEMICOLONS,
    host:
      /(?<![\w.$-])(?:server|data source|host|hostname|address|dsn|dbq) ?= ?(?:tcp:)?([\w.(-][\w.()-]*)[^\s;"'\x60]*(?:;|(?<=;[^;]*))/i,
  },
  {
    key: /(?:^|[^\s,;] |["'\x60:=]|\\n)password=$/,
    value: /'((?:[^'"\\\n]|\\.){3,256})'(?!,)|([^\s"'\x60\\]{3,256})(?<![,;)])(?![^\s"'\x60\\])/dy,
    host: /(?<![\w.$-]|, )(?:host|hostaddr|dbname)=([\w./-]+)(?![^\s"'\x60\\])/,
  },
];
const USER = /(?<![\w.$-])(?:user(?: ?id| ?name)?|uid) ?= ?'?([^\s;&"'\x60\\]*)/i;

function readConnectionStrings(text: string, logins: Login[]): void {
  if (!text.includes("=") && !text.includes("@")) return;
  SIGN.lastIndex = 0;
  for (let sign; (sign = SIGN.exec(text));) {
    const from = SIGN.lastIndex;
    const login = sign[0] === "="
      ? loginAt(text, text[from] === " " ? from + 1 : from)
      : oracleLoginAt(text, from);
    if (login && !isVariable(login.password)) logins.push(login);
  }
}

function loginAt(text: string, from: number): Login | undefined {
  const before = text.slice(Math.max(0, from - REACH), from).split("\n").at(-1)!;
  for (const { key, value, host } of DIALECTS) {
    value.lastIndex = from;
    const written = key.test(before.slice(-KEY_REACH)) && value.exec(text);
    if (!written) continue;
    const group = written.findIndex((text, index) => index > 0 && text !== undefined);
    const [password, [start, end]] = [written[group], written.indices![group]!];
    // Braces quote a password for ODBC, and in most other code they hold a variable.
    if (text[from] === "{" && !password.includes(";") && !/^(?![a-z_]+\d?$).*\d/i.test(password)) {
      return undefined;
    }
    // Without the password, no part of which may reach a fingerprint.
    const settings = before + text.slice(end, end + REACH).split("\n", 1)[0];
    const server = host.exec(host === IN_URL ? before.split(/[\s"]/).at(-1)! : settings)?.[1];
    if (server === undefined) continue;
    return {
      password,
      start,
      user: USER.exec(settings)?.[1] ?? "",
      host: server,
      isDatabase: true,
    };
  }
}

function oracleLoginAt(text: string, from: number): Login | undefined {
  ORACLE.lastIndex = from;
  const [written, user, password, host] = ORACLE.exec(text) ?? [];
  if (written === undefined) return undefined;
  return { password, start: from + written.indexOf("/") + 1, user, host, isDatabase: true };
}
