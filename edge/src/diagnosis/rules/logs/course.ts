import type { Line } from "./line.ts";

const STARTING = /\b(?:starting|booting|launching|initiali[sz]ing)\b/i;
const READY =
  /\b(?:listening|serving|accepting connections|ready|started|startup complete|resuming normal operations|start worker process|waiting for (?:connections|messages|jobs))\b|\b(?:running|service|server|up) (?:on|at) (?:port |https?:|\S{0,40}:\d)/i;
const RECOVERED =
  /\b(?:(?:re)?connected|(?:re-?)?established|recovered|restored|resumed|succeeded|successful(?:ly)?|back (?:up|online)|is UP|alarm cleared|looks solved|terminated with success)\b/i;
const NEGATED = /\b(?:not|never|no longer|until|before)\b/i;
const SHUTDOWN =
  /\b(?:shutting down|shut ?down|graceful(?:ly)? (?:stop|exit)\w{0,4}|stopping|draining|exiting|terminating|aborting|cleaning up|closing)\b|\bSIG(?:TERM|INT|QUIT)\b/i;
const ASKED_TO_STOP =
  /\bSIG(?:TERM|INT|QUIT|WINCH)\b|\bsignal:? ?(?:15|term|int|quit|terminated|interrupt)\b|(?:fast|smart) shutdown request|(?:User requested|Normal|Warm) shutdown|Received SHUTDOWN|(?:shutdown|stop) signal/i;
const RETRYING =
  /\b(?:retry(?:ing)?|retries|reconnecting|trying again|attempts?|giving up|gave up|backing off|still waiting)\b/i;
const PROBE = /health|\/(?:ping|ready|readyz|livez|metrics|status)\b/i;
const WORK =
  /\b(?:ok|done|processed|handled|served|sent|completed?|finished|saved|synced|wrote|stored|delivered|heartbeat|tick)\b/i;
/** A supervisor replacing a worker, or a collector at work, is no progress. */
const HOUSEKEEPING = /Booting worker|\bspawned\b|child \d{1,8} started|\bGC\(\d|\b(?:DETAIL|HINT|CONTEXT):/;

export function saysReady(line: Line): boolean {
  return (
    line.role === "note" &&
    READY.test(line.message) &&
    !NEGATED.test(line.message) &&
    !HOUSEKEEPING.test(line.message)
  );
}

export function saysStarting(line: Line): boolean {
  return line.role === "note" && STARTING.test(line.message);
}

export function saysAskedToStop(line: Line): boolean {
  return line.role !== "request" && line.role !== "frame" && ASKED_TO_STOP.test(line.message);
}

export function saysRetrying(line: Line): boolean {
  // Python's requests says "Max retries exceeded" after a single try.
  return (
    line.role !== "frame" &&
    RETRYING.test(line.message) &&
    !/Max retries exceeded with url|connection attempt failed/.test(line.message)
  );
}

/** Whether a line shows the program getting on with its job. */
export function showsWork(line: Line): boolean {
  if (line.role === "request") return (line.status ?? 0) < 500 && !PROBE.test(line.text);
  if (line.role !== "note" || line.indented || line.harmless) return false;
  const isEntry = line.level === "info" || line.printedAt !== null || WORK.test(line.message);
  return isEntry && !SHUTDOWN.test(line.message) && !HOUSEKEEPING.test(line.message) && !saysRetrying(line);
}

/** What came of a line: the facts that tell a cause from an old error and from the noise of dying. */
export interface Aftermath {
  /** Lines of ordinary work after it, in the same run. */
  work: number;
  /** The program said afterwards that it was ready or had recovered. */
  recovered: boolean;
  /** It was printed when the program had already begun to shut down. */
  duringShutdown: boolean;
}

export function aftermaths(lines: Line[], severalRuns: boolean): Aftermath[] {
  const shuttingDown = shutdownSpans(lines);
  const opensRun = severalRuns ? runOpenings(lines) : new Set<Line>();
  let work = 0;
  let recovered = false;
  const result: Aftermath[] = [];
  for (const [index, line] of [...lines.entries()].reverse()) {
    const duringShutdown = shuttingDown[index] ?? false;
    result.push({ work, recovered, duringShutdown });
    if (opensRun.has(line)) [work, recovered] = [0, false];
    else if (!duringShutdown) {
      work += Number(showsWork(line));
      recovered ||= saysReady(line) || saysRecovered(line);
    }
  }
  return result.reverse();
}

function saysRecovered(line: Line): boolean {
  return (
    line.role === "note" &&
    RECOVERED.test(line.message) &&
    !NEGATED.test(line.message) &&
    !SHUTDOWN.test(line.message)
  );
}

function shutdownSpans(lines: Line[]): boolean[] {
  const workShapes = new Set<string>();
  let shuttingDown = false;
  return lines.map((line) => {
    // Back at its usual work, it was only closing one thing.
    if (saysStarting(line) || saysReady(line) || workShapes.has(line.shape)) shuttingDown = false;
    const wasShuttingDown = shuttingDown;
    if (line.role !== "frame" && line.role !== "request" && SHUTDOWN.test(line.message)) shuttingDown = true;
    else if (!shuttingDown && showsWork(line)) workShapes.add(line.shape);
    return wasShuttingDown;
  });
}

/** Each run of a program opens with the same words. */
function runOpenings(lines: Line[]): Set<Line> {
  const starts = Map.groupBy(lines.filter(saysStarting), (line) => line.shape);
  const [first = []] = [...starts.values()].filter((repeats) => repeats.length > 1);
  return new Set(first);
}
