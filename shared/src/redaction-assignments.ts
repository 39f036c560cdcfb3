import { qualifiesSecret } from "./redaction-qualifiers.ts";
import type { Span } from "./redaction-shapes.ts";

/** `pass` ends many keys, as in `dbpass`, and also some English words and proxies' directives. */
const PASSWORD_KEY =
  /pass(?:word|wd|phrase|code)|pwd|(?<![a-z])(?:db|admin|root|user)?pw|(?<!by|com|sur|over|under|tres|multi|single|first|second|low|high|band|render|(?:proxy|cgi|wsgi|grpc|memcached)_?|--- )pass/;
const OTHER_KEY =
  /secret|(?<!unexpected |illegal |near )token|credentials?|(?:api|app|access|account|secret|private|auth|signing|encryption|master|licen[sc]e|session|jwt|hmac|admin|client|service)[_.-]?key(?:_base)?/;
const KEY = `(?:(?<password>${PASSWORD_KEY.source})|${OTHER_KEY.source})`;

const ASSIGNS = String.raw`(?<keyQuote>\\{0,3}["']\]?)?[ \t]{0,16}(?<separator>=>|:=|=(?!= )|:(?!:))(?<gap>[ \t]{0,32})(?<quote>\\{0,3}["'])?`;
const ASSIGNMENT = new RegExp(KEY + ASSIGNS, "gi");
/** The telling word is not the key's last, as in `db_password_prod` and `apiKeyOpenai`. */
const QUALIFIED_ASSIGNMENT = new RegExp(String.raw`(?<word>${KEY})(?<qualifier>[\w-]{1,32})${ASSIGNS}`, "gi");
const FLAG = new RegExp(String.raw`(?<![\w-])--[a-z-]{0,32}?${KEY}(?<gap> )(?<quote>["'])?(?!-)`, "gi");
const XML_ELEMENT = new RegExp(String.raw`<[\w:.-]{0,32}?${KEY}>(?<value>[^<\n]{1,512})</`, "dgi");

/** A separator ends a bare value only where another field follows, since a password may hold one. */
const BARE_VALUE_END =
  /\s|[)}\],;]{0,4}(?:\\?["'](?!\w)|\s|$)|[&;,][\w.-]{1,32}[=:]|[}\]]{0,4},\\{0,3}["'][\w.-]{1,32}\\{0,3}["']:/g;
const LINE_END = /$/gm;
const OPENS_LINE = /(?<=^[ \t-]{0,32}[\w.-]{0,32})/my;
const GLIMPSE_CHARS = 64;

/** What programs print where a value is missing or already hidden. */
const PLACEHOLDER =
  /^(?:null|nil|none|undefined|true|false|yes|no|\*+|<[a-z ]+>?|\[redacted\]?|\$\{\w+\}?|%[sv])$/i;
const SOURCE_CODE =
  /^(?:[a-z_]+(?:\.[a-zA-Z_]+)+[([](?:\\?["']|:|$|[A-Z_]+$|[a-z_]+$)|(?:os|self|this|sys|settings|config|request)\.[\w.]+[([]|process\.env\.|(?:getenv|env|config)\(|ENV[.[])/;
/** With no letter or digit, a value is a password only if it is more than a mask, a rule or brackets. */
const SYMBOLS = /^(?![-.\u2026=_*#?()[\]{}<>]+$).{4}/;
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)+[.:]?$/;
const PATH = /^\.{0,2}(?:\/[a-z_.][a-z\d_.-]*)+\/?:?$/;
const HTTP_ERROR = /^[45]\d\d [A-Z]/;
const PLAIN_WORD = /^(?:[A-Za-z][a-z']*|E[A-Z]+|(?:[A-Z][a-z]+)+(?:Error|Exception))[.:!]?$/;

/** After a colon these begin an error's next clause, as in "reading password: permission denied". */
const DIAGNOSTIC_WORDS = new Set(
  `a access an and argument authentication bad can cannot can't connection context could denied dial does empty
  eof error expected expired failed field file flag for has incorrect input invalid is malformed may mismatch
  missing must not open option or permission read required revoked should stat the this timeout to too unable
  unauthorized unexpected unknown unset value was wrong`.split(/\s+/),
);

/** The values in `password=…`, `"token": "…"`, `api_key: …`, `--password …` and the like. */
export function assignedSecrets(text: string): Span[] {
  return [
    ...[ASSIGNMENT, QUALIFIED_ASSIGNMENT, FLAG].flatMap((keys) => valuesAfter(keys, text)),
    ...elementValues(text),
  ];
}

function elementValues(text: string): Span[] {
  return Array.from(text.matchAll(XML_ELEMENT), (element) => element.indices?.groups?.value).filter(
    (span) => span !== undefined,
  );
}

function valuesAfter(keys: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  keys.lastIndex = 0;
  for (let key = keys.exec(text); key; key = keys.exec(text)) {
    const start = keys.lastIndex;
    const quote = key.groups?.quote;
    // Only a glimpse is judged, and a hidden value is skipped, so no character is scanned twice over.
    const glimpse = text.slice(start, start + GLIMPSE_CHARS);
    const value = glimpse.slice(0, valueEnd(glimpse, 0, quote));
    if (!isSecret(key, value, glimpse.slice(value.length))) continue;
    keys.lastIndex = isYamlPassword(key) ? nextMatch(LINE_END, text, start) : valueEnd(text, start, quote);
    spans.push([start, keys.lastIndex]);
  }
  return spans;
}

/** YAML needs no quotes around a passphrase with spaces in it. */
function isYamlPassword(key: RegExpExecArray): boolean {
  const { password, keyQuote, separator, quote } = key.groups ?? {};
  OPENS_LINE.lastIndex = key.index;
  return password !== undefined && separator === ":" && !keyQuote && !quote && OPENS_LINE.test(key.input);
}

function nextMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.exec(text)?.index ?? text.length;
}

function valueEnd(text: string, start: number, quote: string | undefined): number {
  if (quote === undefined) return nextMatch(BARE_VALUE_END, text, start);
  for (let at = start; at < text.length; at++) {
    if (text.startsWith(quote, at) || text[at] === "\n") return at;
    if (text[at] === "\\") at++;
  }
  return text.length;
}

function isSecret(key: RegExpExecArray, value: string, rest: string): boolean {
  const { password, keyQuote, separator, gap = "", quote, word = "", qualifier } = key.groups ?? {};
  if (value === "" || PLACEHOLDER.test(value)) return false;
  // `token-service:8080` is an address.
  const isAddress = separator === ":" && gap === "" && !keyQuote;
  if (qualifier && (isAddress || !qualifiesSecret(word, qualifier, value))) return false;
  if (quote) return Boolean(keyQuote) || separator !== ":" || !VARIABLE_NAME.test(value);
  if (!(/[\p{L}\p{N}]/u.test(value) || SYMBOLS.test(value)) || SOURCE_CODE.test(value)) return false;
  if (keyQuote && /^[{[]/.test(value)) return false;
  if (separator === "=") {
    const isWorkingDirectory = password === "PWD" && value.startsWith("/");
    // In `password= host=db` the value is empty.
    const isNextField = gap.includes(" ") && !/\s=/.test(key[0]) && value.includes("=");
    return !isWorkingDirectory && !isNextField;
  }
  return !readsAsProse(value, rest, password !== undefined) && !isPort(value, gap, password !== undefined);
}

function readsAsProse(value: string, rest: string, afterPassword: boolean): boolean {
  if (VARIABLE_NAME.test(value) || PATH.test(value) || value === "[Errno") return true;
  if (!afterPassword && HTTP_ERROR.test(value + rest)) return true;
  if (!PLAIN_WORD.test(value)) return false;
  if (value.endsWith(":") || DIAGNOSTIC_WORDS.has(value.toLowerCase().replace(/[.!]$/, ""))) return true;
  return !afterPassword && /^ \S/.test(rest);
}

/** As in `auth-token:8080`, a service's address. */
function isPort(value: string, gap: string, afterPassword: boolean): boolean {
  return !afterPassword && gap === "" && /^\d{2,5}(?:[/:]|$)/.test(value);
}
