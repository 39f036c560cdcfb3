/** These say which secret it is, as in `PASSWORD_1` and `db_password_prod`. */
const WHICH =
  /^(?:\d+|v\d+|prod|production|stage|staging|dev|test|live|old|new|current|previous|primary|secondary|admin|root|confirm|confirmation|plain|plaintext|raw|value|b64|base64)$/;
/** These say something about a secret, as in `password_file` and `token_expires_at`. */
const ABOUT = new Set(
  `address age alg algorithm arn at audience backend class code command count dir domain encoder encryption
  endpoint env err error exception expiration expires expiry failed field file format handler header host id ids
  issuer label len length lifetime limit location manager max message method min mode model ms name namespace path
  policy port prefix provider reason ref region scope seconds server service size source status store time timeout
  ttl type uri url used user username uuid version`.split(/\s+/),
);
const GENERATED = /^(?=.*\d)(?=.*[a-z]).{8}/i;
/** An address, a path, a time, a quantity or a list. */
const MEASURE_OR_PLACE = /^(?:\w+:\/\/|\.{0,2}\/|\d{4}-\d\d-|(?:[\d.]+[a-zµ]{1,3}){1,3}$|[[{]|[\w.-]+:\d+$)/i;

/** Whether a key still names a secret when `qualifier` follows its telling `word`. */
export function qualifiesSecret(word: string, qualifier: string, value: string): boolean {
  const isCamelCase = /[a-z]$/.test(word) && /^[A-Z]/.test(qualifier);
  // Otherwise the word only begins another, such as "tokenizer" or "passenger".
  if (!isCamelCase && !/^(?:s?[_\d-]|s$)/i.test(qualifier)) return false;
  const parts = qualifier
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[_-]/)
    .filter(Boolean);
  if (parts.some((part) => ABOUT.has(part))) return false;
  // "pass 1" is also a step of some work.
  if (!/^pass$/i.test(word) && parts.every((part) => WHICH.test(part))) return true;
  return GENERATED.test(value) && !MEASURE_OR_PLACE.test(value);
}
