import type { Quote } from "../diagnosis.ts";
import { type Quoted, claimsOutput } from "./claims.ts";

type FindQuote = (quotation: string) => Quote | undefined;

export const FENCE = /^\s*(?:```|~~~)[^`]*$/;
const BLOCKQUOTE = /^\s*(?:>\s*)+/;
const MARKER = /^\s*(?:(?:[-*+]|\d+[.)])\s+|>\s*)*/;
const SPAN =
  /(`{1,4})(?<code>.+?)\1|["“](?<speech>[^"“”]+)["”]|(?<![\p{L}\p{N}])['‘](?<single>[^'‘’]+)['’](?![\p{L}\p{N}])/gu;

/** The gathered lines that the model's evidence section points at, and how many of its lines point at none. */
export function quotedLines(lines: string[], find: FindQuote): { quotes: Quote[]; dropped: number } {
  const claims = lines
    .filter((line) => !FENCE.test(line))
    .map((line) => line.replace(MARKER, "").trim())
    .filter(Boolean);
  const found = claims.map((claim) => {
    const whole = find(claim) ?? find(claim.replaceAll(/^[`"“]{1,4}|[`"”]{1,4}$/g, ""));
    return whole ? [whole] : spansOf(claim).flatMap(({ words }) => find(words) ?? []);
  });
  const quotes = new Map(found.flat().map((quote) => [quote.text, quote]));
  const dropped = claims.filter((claim, place) => found[place]?.length === 0 && !claim.endsWith(":")).length;
  return { quotes: [...quotes.values()], dropped };
}

/** Takes out each line or sentence that quotes what nobody said. Where `codeIsAdvice`, code stays unless it claims to be output. */
export function withoutInventions(
  lines: string[],
  isKnown: (words: string) => boolean,
  codeIsAdvice: boolean,
): { markdown: string; dropped: number } {
  const kept: string[] = [];
  let dropped = 0;
  let fenced = false;
  let lead = "";
  for (const line of lines) {
    if (FENCE.test(line)) fenced = !fenced;
    const isCode = fenced || /^(?: {4}|\t)\s*[^\s*+\d-]/.test(line);
    const isAdvice = isCode && codeIsAdvice && !claimsOutput({ words: line, isCode, lead }, true);
    if (FENCE.test(line) || line.trim() === "" || isAdvice) {
      kept.push(line);
    } else if (isCode || BLOCKQUOTE.test(line)) {
      if (isKnown(line.replace(BLOCKQUOTE, "").replaceAll(/^[`"“]{1,4}|[`"”]{1,4}$/g, ""))) kept.push(line);
      else dropped += 1;
    } else {
      lead = line;
      const invented = spansOf(line).filter(
        (span) => claimsOutput(span, codeIsAdvice) && !isKnown(span.words.replace(/[.,]$/, "")),
      );
      dropped += invented.length;
      const rest = invented.length === 0 ? line : sentencesClearOf(line, invented);
      if (rest.replace(MARKER, "").trim() !== "") kept.push(rest);
    }
  }
  if (fenced) kept.push("```");
  return {
    markdown: kept
      .join("\n")
      .replaceAll(/^```.*\n```$/gm, "")
      .trim(),
    dropped,
  };
}

interface Span extends Quoted {
  start: number;
  end: number;
}

function spansOf(line: string): Span[] {
  return [...line.matchAll(SPAN)].map(({ groups, index, 0: whole }) => ({
    words: groups?.code ?? groups?.speech ?? groups?.single ?? "",
    isCode: groups?.code !== undefined,
    lead: line.slice(0, index),
    start: index,
    end: index + whole.length,
  }));
}

function sentencesClearOf(line: string, spans: Span[]): string {
  const sentences = [...new Intl.Segmenter("en", { granularity: "sentence" }).segment(line)];
  const clear = sentences.filter(({ index, segment }) =>
    spans.every(({ start, end }) => end <= index || start >= index + segment.length),
  );
  return clear
    .map(({ segment }) => segment)
    .join("")
    .replace(/^\s*\d+[.)]\s*$/, "");
}
