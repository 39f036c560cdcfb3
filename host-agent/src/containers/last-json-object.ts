/** Bounds the work on a text that is all opening braces. */
const MAX_CANDIDATES = 500;

/** The last outermost JSON object in a text, on one line or many, whatever stands around it. */
export function lastJsonObject(text: string): unknown {
  const starts = [...text.matchAll(/\{\s*["}]/g)].map(({ index }) => index).slice(-MAX_CANDIDATES);
  let last: unknown = null;
  let position = 0;
  for (const start of starts) {
    if (start < position) continue;
    const end = closingBrace(text, start) + 1;
    try {
      last = JSON.parse(text.slice(start, end));
      position = end;
    } catch {
      // A broken object must not let an earlier one stand as the last word.
      last = null;
    }
  }
  return last;
}

function closingBrace(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) return index;
  }
  return text.length;
}
