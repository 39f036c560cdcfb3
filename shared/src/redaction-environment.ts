import { assignedSecrets } from "./redaction-assignments.ts";
import { type Span, shapedSecrets } from "./redaction-shapes.ts";

const SECRET_NAME =
  /PASS(?:WORD|WD|PHRASE)|SECRET|TOKEN(?!S|IZER)|CREDENTIAL|APIKEY|.(?<!OLD)PWD$|(?:^|_)(?:PASS|PW|KEYS?|SALT|PEPPER|COOKIE)(?:_|$)|(?:^|_)(?:AUTH|WEBHOOK(?:_URL)?)$/;
/** Says where a secret is or how it is used, as `DB_PASSWORD_FILE` does. */
const SETTING_NAME =
  /_(?:FILE|PATH|DIR|NAME|HOST|PORT|USER|USERNAME|TTL|TIMEOUT|EXPIRY|LENGTH|TYPE|METHOD|ALGORITHM|HEADER|PREFIX|DOMAIN|ENABLED|ENDPOINT|(?<!WEBHOOK_)UR[LI])$/;
const MOUNTED_FILE = /^\/(?:run|etc|var|opt|app|home|usr|certs|secrets|config|data)\/[\w./-]+$/;

/** Hiding these wherever they stand would wreck the logs, and the gaps would give them away. */
const EVERYDAY_WORDS = new Set(
  `admin basic default disabled enabled false guest mariadb mongo mysql none null password postgres rabbitmq
  redis required root secret test token true user`.split(/\s+/),
);

const MIN_CHARS = 4;
/** A shorter value is hidden only as a whole word. */
const DISTINCTIVE_CHARS = 8;
/** A long value is matched in pieces, so that each fits in the text seen past a cut. */
const PIECE_CHARS = 512;

/** The texts to hide for a container with these `NAME=value` variables, in each form that a log may hold. */
export function secretValues(environment: readonly string[]): string[] {
  const values = environment
    .flatMap(secretsOfVariable)
    .flatMap((secret) => secret.split("\n").map((line) => line.trim()))
    .filter((secret) => secret.length >= MIN_CHARS && !EVERYDAY_WORDS.has(secret.toLowerCase()))
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret.toWellFormed()),
    ])
    .flatMap(pieces);
  return [...new Set(values)];
}

export function ownSecrets(text: string, values: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const value of values) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
      const end = start + value.length;
      const insideWord = /[A-Za-z0-9]/.test(text.charAt(start - 1) + text.charAt(end));
      if (value.length >= DISTINCTIVE_CHARS || !insideWord) spans.push([start, end]);
    }
  }
  return spans;
}

function secretsOfVariable(variable: string): string[] {
  const equals = variable.indexOf("=");
  if (equals < 0) return [];
  const name = variable.slice(0, equals).toUpperCase().replace(/[.-]/g, "_");
  const value = variable.slice(equals + 1);
  // `DATABASE_URL` and `JAVA_OPTS` are not secrets, but may hold some.
  const embedded = [...shapedSecrets(value), ...assignedSecrets(value)].map((span) => value.slice(...span));
  const isSecret = SECRET_NAME.test(name) && !SETTING_NAME.test(name) && !MOUNTED_FILE.test(value);
  return [...(isSecret ? [value] : []), ...embedded, ...embedded.map(percentDecoded)];
}

function percentDecoded(text: string): string {
  return text.replace(/%([2-7][\dA-F])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function pieces(value: string): string[] {
  return Array.from({ length: Math.ceil(value.length / PIECE_CHARS) }, (_, index) =>
    value.slice(0, (index + 1) * PIECE_CHARS).slice(-PIECE_CHARS),
  );
}
