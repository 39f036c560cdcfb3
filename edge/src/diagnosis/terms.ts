import { uncoloured } from "../wording.ts";
import type { Finding } from "./diagnosis.ts";

const MAX_TERMS = 48;
const COMMON = new Set(
  "a an and are as at be because but by can for from had has have how in is it its not of on or so that the then this to was were which will with".split(
    " ",
  ),
);

/** The distinct words of a text that are worth searching for. */
export function termsOf(text: string): string[] {
  const words =
    uncoloured(text)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words)].filter((word) => !COMMON.has(word)).slice(0, MAX_TERMS);
}

/** Leaves out times, ids and other numbers, which differ between two spells of one fault. */
export function termsOfFinding({ cause, evidence }: Finding): string[] {
  const text = [cause, ...evidence.slice(0, 2).map((quote) => quote.text.slice(0, 400))].join(" ");
  return termsOf(uncoloured(text).replaceAll(/\b\d\w*/g, " "));
}
