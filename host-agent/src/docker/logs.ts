import type { LogLine } from "@deckhand/shared/container";
import { type Outcome, succeed } from "@deckhand/shared/outcome";
import type { RunDocker, Stream } from "./processes.ts";

const STAMP = /^(\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d)) /;

interface StampedLine extends LogLine {
  at: string;
}

/** The newest lines of both streams, oldest first and not yet redacted. */
export async function readRawLogs(
  docker: RunDocker,
  container: string,
  count: number,
): Promise<Outcome<LogLine[]>> {
  const newest: Record<Stream, StampedLine[]> = { stdout: [], stderr: [] };
  const output = await docker(["logs", "--timestamps", "--tail", String(count), container], {
    takeLine(stream, line) {
      const [stamp, at] = STAMP.exec(line) ?? [];
      if (!stamp || !at) return false;
      if (newest[stream].push({ at, text: line.slice(stamp.length) }) > count) newest[stream].shift();
      return true;
    },
  });
  if (!output.ok) return output;
  // Docker pads its stamps to the nanosecond, so they sort as text.
  const merged = [...newest.stdout, ...newest.stderr].sort(
    (a, b) => Number(a.at > b.at) - Number(a.at < b.at),
  );
  return succeed(merged.slice(-count));
}
