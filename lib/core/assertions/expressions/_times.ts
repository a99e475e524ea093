/** Times and durations. The library's stop at milliseconds, and depend on the machine's time zone. */

const SECOND = 1_000_000_000n;
const MILLISECOND = 1_000_000n;
const MILLISECONDS_A_DAY = 86_400_000;

const UNITS: Readonly<Record<string, bigint>> = {
  h: 3600n * SECOND,
  m: 60n * SECOND,
  s: SECOND,
  ms: MILLISECOND,
  us: 1000n,
  µs: 1000n,
  ns: 1n,
};

export class Duration {
  constructor(readonly nanos: bigint) {}

  toString(): string {
    const size = this.nanos < 0n ? -this.nanos : this.nanos;
    return `${this.nanos < 0n ? "-" : ""}${size / SECOND}${fractionOf(size % SECOND)}s`;
  }
}

export class Timestamp {
  /** The nanoseconds past the whole second, which count forwards even before 1970. */
  readonly fraction: bigint;
  readonly seconds: bigint;

  constructor(readonly nanos: bigint) {
    this.fraction = (nanos % SECOND + SECOND) % SECOND;
    this.seconds = (nanos - this.fraction) / SECOND;
    if (this.seconds < -62_135_596_800n || this.seconds > 253_402_300_799n) {
      throw new RangeError("the time is not within the years 1 to 9999");
    }
  }

  /** A date whose UTC fields are what a clock in the zone shows. */
  clockIn(zone?: string): Date {
    const utc = Number(this.seconds) * 1000 + Number(this.fraction / MILLISECOND);
    return new Date(utc + (zone === undefined ? 0 : offsetOf(zone, utc)));
  }

  toString(): string {
    return `${this.clockIn().toJSON().slice(0, 19)}${fractionOf(this.fraction)}Z`;
  }
}

function fractionOf(nanos: bigint): string {
  return `.${String(nanos).padStart(9, "0")}`.replace(/\.?0*$/, "");
}

/** In milliseconds. A zone is a name such as Europe/Berlin, or an offset such as -05:00. */
function offsetOf(zone: string, utc: number): number {
  const written = /^[-+]?\d\d:\d\d$/.test(zone) ? zone : new Date(utc)
    .toLocaleString("en-US", { timeZone: zone, timeZoneName: "longOffset" }).split("GMT")[1];
  const [hours = 0, minutes = 0, seconds = 0] = written.match(/\d+/g)?.map(Number) ?? [];
  return (/^[-−]/.test(written) ? -1000 : 1000) * (hours * 3600 + minutes * 60 + seconds);
}

const TIME = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[-+]\d\d:\d\d)?$/;

function parseTime(text: string): Timestamp {
  const [, day, clock, fraction = "", zone] = TIME.exec(text) ?? [];
  if (day && !zone) throw new TypeError('the time has no zone; for UTC, add + "Z" to it');
  const whole = Date.parse(day + clock + zone);
  if (!day || !new Date(day).toJSON()?.startsWith(day) || isNaN(whole)) {
    throw new TypeError("timestamp() needs a time such as 2026-01-31T09:00:00Z");
  }
  return new Timestamp(BigInt(whole) * MILLISECOND + BigInt(fraction.slice(0, 9).padEnd(9, "0")));
}

const AMOUNT = /(?=\.?\d)(\d*)(?:\.(\d*))?(h|ms|m|s|us|µs|ns)/g;
const LONGEST_DURATION = 100;

function parseDuration(text: string): Duration {
  if (
    text.length > LONGEST_DURATION ||
    !/^[-+]?#+$/.test(text.replace(/#/g, "?").replace(AMOUNT, "#"))
  ) {
    throw new TypeError("duration() needs a text such as 1h30m or 0.5s");
  }
  let nanos = 0n;
  for (const [, whole, fraction = "", unit] of text.matchAll(AMOUNT)) {
    nanos += BigInt(whole + fraction) * UNITS[unit] / 10n ** BigInt(fraction.length);
  }
  return new Duration(text[0] === "-" ? -nanos : nanos);
}

/** As in any CEL, months and days count from 0, but for `getDate`. */
export const PARTS_OF_TIME: Readonly<Record<string, (clock: Date) => number>> = {
  getFullYear: (clock) => clock.getUTCFullYear(),
  getMonth: (clock) => clock.getUTCMonth(),
  getDate: (clock) => clock.getUTCDate(),
  getDayOfMonth: (clock) => clock.getUTCDate() - 1,
  getDayOfWeek: (clock) => clock.getUTCDay(),
  getDayOfYear: (clock) => (+clock - new Date(clock).setUTCMonth(0, 1)) / MILLISECONDS_A_DAY,
  getHours: (clock) => clock.getUTCHours(),
  getMinutes: (clock) => clock.getUTCMinutes(),
  getSeconds: (clock) => clock.getUTCSeconds(),
  getMilliseconds: (clock) => clock.getUTCMilliseconds(),
};

export const TIME_FUNCTIONS: Record<string, (...args: never[]) => unknown> = {
  "timestamp_(string): Timestamp": parseTime,
  "timestamp_(int): Timestamp": (seconds: bigint) => new Timestamp(seconds * SECOND),
  "duration_(string): Duration": parseDuration,
  "int(Timestamp): int": ({ seconds }: Timestamp) => seconds,
  "string(Timestamp): string": String,
  "string(Duration): string": String,
  ...Object.fromEntries(
    Object.entries(PARTS_OF_TIME).flatMap(([name, read]) =>
      ["", "string"].map((parameter) => [
        `Timestamp.${name}(${parameter}): int`,
        (time: Timestamp, zone?: string) =>
          BigInt(read(time.clockIn(parameter ? zone : undefined))),
      ])
    ),
  ),
  ...Object.fromEntries(
    Object.entries({ Hours: "h", Minutes: "m", Seconds: "s", Milliseconds: "ms" }).map((
      [name, unit],
    ) => [`Duration.get${name}(): int`, ({ nanos }: Duration) => nanos / UNITS[unit]]),
  ),
};

type Operator = (a: Duration, b: Duration) => unknown;

const ORDERS: Record<string, Operator> = {
  "==": (a, b) => a.nanos === b.nanos,
  "<": (a, b) => a.nanos < b.nanos,
  "<=": (a, b) => a.nanos <= b.nanos,
  ">": (a, b) => a.nanos > b.nanos,
  ">=": (a, b) => a.nanos >= b.nanos,
};

export const TIME_OPERATORS: Record<string, Operator> = {
  "Timestamp - Timestamp: Duration": (a, b) => new Duration(a.nanos - b.nanos),
  "Timestamp - Duration: Timestamp": (a, b) => new Timestamp(a.nanos - b.nanos),
  "Timestamp + Duration: Timestamp": (a, b) => new Timestamp(a.nanos + b.nanos),
  "Duration + Timestamp: Timestamp": (a, b) => new Timestamp(a.nanos + b.nanos),
  "Duration + Duration: Duration": (a, b) => new Duration(a.nanos + b.nanos),
  "Duration - Duration: Duration": (a, b) => new Duration(a.nanos - b.nanos),
  ...Object.fromEntries(
    ["Timestamp", "Duration"].flatMap((type) =>
      Object.entries(ORDERS).map(([sign, order]) => [`${type} ${sign} ${type}: bool`, order])
    ),
  ),
};
