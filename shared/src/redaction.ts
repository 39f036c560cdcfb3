import { assignedSecrets } from "./redaction-assignments.ts";
import { ownSecrets, secretValues } from "./redaction-environment.ts";
import { type Span, privateKeyBodyLines, shapedSecrets } from "./redaction-shapes.ts";

export const REDACTED = "[redacted]";
const CUT_MARK = "…";

/** How much text past a cut is needed to recognise a secret that straddles it. */
export const LOOKAHEAD_CHARS = 4096;

// oxlint-disable-next-line no-control-regex
const COLOUR_CODE = /\x1b\[[\d;]{0,24}m/g;

export class Redactor {
  readonly #values: string[];

  /** `environment` holds a container's variables, as `NAME=value`. */
  constructor(environment: readonly string[] = []) {
    this.#values = secretValues(environment);
  }

  /** Hides every secret, and keeps only what stands in the first `maxChars` of the original. */
  text(text: string, maxChars: number = text.length): string {
    const seen = text.slice(0, maxChars + LOOKAHEAD_CHARS);
    // Blanked to the same length, so that a coloured key is found and positions stay true.
    const plain = seen.replace(COLOUR_CODE, (code) => "\t".repeat(code.length));
    const spans = [...shapedSecrets(plain), ...assignedSecrets(plain), ...ownSecrets(plain, this.#values)];
    const shown = hide(seen.slice(0, maxChars), spans);
    return text.length > maxChars ? shown.toWellFormed() + CUT_MARK : shown;
  }

  /** As `text` for consecutive lines, which a private key may span. */
  lines(lines: readonly string[], maxChars?: number): string[] {
    const keyBody = privateKeyBodyLines(lines);
    return lines.map((line, index) => (keyBody.has(index) ? REDACTED : this.text(line, maxChars)));
  }
}

function hide(text: string, spans: Span[]): string {
  let shown = "";
  let position = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= text.length) break;
    if (start > position || shown === "") shown += text.slice(position, start) + REDACTED;
    position = Math.max(position, end);
  }
  return shown + text.slice(position);
}
