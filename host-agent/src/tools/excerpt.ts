import type { ContainerLogs, LogLine } from "@deckhand/shared/container";
import type { Redactor } from "@deckhand/shared/redaction";
import { MAX_LOG_BYTES } from "@deckhand/shared/tools";

export const MAX_LINE_CHARS = 4096;

/** Redacts lines, shortens the long ones, and keeps the newest that fit the byte cap. */
export function excerpt(raw: readonly LogLine[], redactor: Redactor): ContainerLogs {
  const texts = redactor.lines(
    raw.map(({ text }) => text),
    MAX_LINE_CHARS,
  );
  const lines: LogLine[] = [];
  let bytes = 0;
  for (const [index, text] of [...texts.entries()].reverse()) {
    bytes += Buffer.byteLength(text);
    if (bytes > MAX_LOG_BYTES) break;
    lines.unshift({ at: raw[index]?.at ?? null, text });
  }
  return {
    lines,
    truncated: lines.length < raw.length || raw.some(({ text }) => text.length > MAX_LINE_CHARS),
  };
}
