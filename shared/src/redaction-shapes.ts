/** Where a secret stands in a text. The end is exclusive. */
export type Span = [start: number, end: number];

const TOKENS = [
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/,
  /(?:glsa|glc|dckr_pat|dop_v1|shpat|whsec)_[\w-]{20,}/,
  /(?:npm|hf)_[A-Za-z0-9]{30,}/,
  /pypi-AgE[\w-]{20,}/,
  /hv[sb]\.[\w-]{20,}/,
  /sk-[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /AIza[\w-]{35,}/,
  /ya29\.[\w-]{20,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  // A JSON Web Token, or any other JSON object in base64.
  /eyJ[\w-]{16,}[\w.-]*/,
  // A Telegram bot's.
  /(?:bot)?\d{6,12}:AA[\w-]{30,}/,
];

// To stay linear, a pattern either bounds a repeat or cannot fail after it. Where one has a group, that is the secret.
const SHAPES = [
  new RegExp(`(?<![A-Za-z0-9])(?:${TOKENS.map((token) => token.source).join("|")})`, "dg"),
  /:\/\/[^\s:/@"']{0,256}:(?!\d{1,5}[/?,])([^\s"]{1,256}?)@(?![^\s/@"',]{0,256}@|[^\s@"',?]{0,64}@[\w.-]{1,64}:\d{1,5}\b)/dg,
  // A password that starts like a port. Only a web address has paths with an @ in them.
  /(?<!https?|wss?|docker|oci):\/\/[^\s:/@"']{0,256}:(\d{1,5}[/?,][^\s"@=]{0,256})@(?!sha256:)/dgi,
  /:\/\/([\w-]{20,256})@/dg,
  // Go's MySQL driver writes its address without a scheme.
  /\w:([^\s:"']{1,256})@(?:tcp|unix)\(/dg,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/-]+)/dg,
  /discord(?:app)?\.com\/api\/webhooks\/([\w/-]+)/dg,
  /authorization[\\"'\s]{0,16}(?:=>|[:=])[\\"'\s[]{0,16}(?:bearer|basic|token|apikey|negotiate) {1,8}(?!(?:token|header|auth[a-z]{0,12})[.:]?(?![^\s"'\\,;)\]}]))([\w.~+/=:|%-][^\s"'\\,;)\]}]*)/dgi,
  /authorization[\\"'\s]{0,16}(?:=>|[:=])[\\"'\s[]{0,16}(?=[a-z_-]{0,64}\d)([\w.~+/=%-]{20,})/dgi,
  // Outside a header, "Bearer" and "Basic" are also English, so the next word must look generated.
  /\b[Bb]earer {1,8}(?=[A-Za-z_.~+/%-]{0,64}(?:\d|[a-z][A-Z])|[\w.-]{24})([\w.~+/=|%!$*@#:-]{8,})/dg,
  /\bBasic {1,8}(?=[A-Za-z]{0,64}[\d=+])([A-Za-z0-9+/%]{10,}={0,2})/dg,
  /\bcookie[\\"']{0,4}: {0,4}[\\"'[]{0,4}[\w.-]{1,64}=([^"'\n]+)/dgi,
  /[?&](?:key|sig|signature|x-amz-signature)=([\w%.~+/=-]{16,})/dgi,
  /-----BEGIN [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----(?=(?:\s|\\{1,2}[rn]){0,64}(?:[A-Za-z0-9+/]{16}|Proc-Type))((?:[^-]|-(?!----))+)/dg,
];

const KEY_BEGINS = /-----BEGIN [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_ENDS = /-----END [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----/;
const FULL_KEY_LINE = /^\s{0,32}(?=.{0,76}[a-z])(?=.{0,76}[A-Z])[A-Za-z0-9+/]{64,76}={0,2}$/;
const LONG_BASE64 = /[A-Za-z0-9+/]{40}/;
/** A key's last line, but also any line of one word. */
const SHORT_BASE64 = /^\s{0,32}[A-Za-z0-9+/]{2,40}={0,2}$/;

/** Secrets that can be told by their own form. */
export function shapedSecrets(text: string): Span[] {
  return SHAPES.flatMap((shape) =>
    Array.from(
      text.matchAll(shape),
      (match): Span => match.indices?.[1] ?? [match.index, match.index + match[0].length],
    ),
  );
}

/** Which lines hold a private key's body. Either of its markers, or both, may lie outside the lines. */
export function privateKeyBodyLines(lines: readonly string[]): Set<number> {
  const body = new Set<number>();
  let inKey = false;
  for (const [index, line] of lines.entries()) {
    const besideEnd = KEY_ENDS.test(lines[index + 1] ?? "");
    if (KEY_ENDS.test(line)) {
      const beganAbove = !KEY_BEGINS.test(line);
      for (let above = index - 1; beganAbove && isBase64(lines[above] ?? "") && !body.has(above); above--)
        body.add(above);
      inKey = false;
    } else if (KEY_BEGINS.test(line)) {
      inKey = true;
    } else if (FULL_KEY_LINE.test(line) || (inKey && LONG_BASE64.test(line))) {
      body.add(index);
    } else if (inKey && body.has(index - 1) && SHORT_BASE64.test(line)) {
      body.add(index);
    } else if (inKey && besideEnd && /[A-Za-z0-9+/=]{4}$/.test(line)) {
      // The short last line, behind a logger's prefix.
      body.add(index);
    }
  }
  return body;
}

function isBase64(line: string): boolean {
  return LONG_BASE64.test(line) || SHORT_BASE64.test(line);
}
