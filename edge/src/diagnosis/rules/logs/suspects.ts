import { type Match, SIGNATURES, matchSignature } from "../signatures/table.ts";
import { type Aftermath, type Runs, aftermaths } from "./course.ts";
import { EXCEPTION, type Line, TROUBLE_WORDS } from "./line.ts";

/** A line that may be the cause. */
export interface Suspect extends Aftermath {
  line: Line;
  index: number;
  match: Match | null;
  score: number;
}

const BY_STRENGTH = { root: 100, symptom: 80, vague: 62, hint: 28 };
const BY_LEVEL = { fatal: 6, error: 2, warn: -30, info: -45 };
const UNMATCHED = { exception: 56, fatal: 52, error: 42, words: 30, warn: 12 };
const PER_LINE_OF_WORK = 13;
const MOST_LINES_OF_WORK = 6;
const FOR_RECOVERY = 45;
const FOR_SHUTDOWN = 30;
const FOR_EPILOGUE = 24;
const FOR_OUTLIVING = 55;
const LONG_BEFORE_MS = 120_000;

/** Lines that say that it failed, and not why. */
const EPILOGUE =
  /^npm (?:ERR!|error)|ELIFECYCLE|Command failed with exit|exit(?:ed|ing)? (?:with )?(?:exit )?(?:code|status)|Worker failed to boot|Exception in worker process|Application (?:run|startup) failed|APPLICATION FAILED|HaltServer|Unhandled 'error' event|Emitted 'error' event|\bAborting$|^Aborted|Error starting ApplicationContext|\[signal SIG/i;
/** A last word that points back at earlier errors. */
const GIVING_UP =
  /giving up|gave up|too many|consecutive|unrecoverable|(?:could not|cannot|unable to) (?:recover|continue)|retries|attempts/i;
const AT_INFO_LEVEL = SIGNATURES.filter((signature) => signature.atInfoLevel);

/** Every line that may be the cause, the most likely first. */
export function rankSuspects(lines: Line[], runs: Runs): Suspect[] {
  const matches = new Map<string, Match | null>();
  const matchOnce = (line: Line): Match | null => {
    if (!matches.has(line.shape)) matches.set(line.shape, matchLine(line));
    const known = matches.get(line.shape);
    // Lines of one shape differ in their numbers, which a cause may name.
    return known ? matchSignature(line.message, [known.signature]) : null;
  };
  const suspects = aftermaths(lines, runs).flatMap((aftermath, index) => {
    const line = lines[index];
    if (!line || line.harmless || line.role === "frame" || line.role === "request") return [];
    const match = matchOnce(line);
    if (!match && line.role !== "trouble") return [];
    return { ...aftermath, line, index, match, score: weight(line, match) - discount(aftermath) };
  });
  return (runs === "live" ? suspects : discountOutlived(suspects)).toSorted(
    (a, b) => b.score - a.score || precedence(b) - precedence(a),
  );
}

/** A trace ends with its root, and a burst of plain errors begins with it. */
function precedence({ line, match, index }: Suspect): number {
  return match || EXCEPTION.test(line.message) ? index : -index;
}

/** When a run ends on a fault of its own, errors that it had lived with are not the cause, however grave they sound. */
function discountOutlived(suspects: Suspect[]): Suspect[] {
  const last = suspects.findLast(isDeathBlow);
  if (!last) return suspects;
  const endedAt = last.line.printedAt ?? last.line.at ?? 0;
  const outlived = suspects.filter(
    ({ line, work, index }) =>
      index < last.index &&
      line.shape !== last.line.shape &&
      (work >= last.work + 1 ||
        endedAt - ((last.line.printedAt ? line.printedAt : line.at) ?? endedAt) > LONG_BEFORE_MS),
  );
  const shapes = new Set(outlived.map(({ line }) => line.shape));
  return suspects.map((suspect) =>
    shapes.has(suspect.line.shape) ? { ...suspect, score: suspect.score - FOR_OUTLIVING } : suspect,
  );
}

function isDeathBlow({ line: { level, message }, work, recovered, duringShutdown }: Suspect): boolean {
  if (work >= 1 || recovered || duringShutdown || EPILOGUE.test(message) || GIVING_UP.test(message))
    return false;
  return level === "fatal" || EXCEPTION.test(message);
}

function matchLine(line: Line): Match | null {
  const quiet = line.level === "info" && !TROUBLE_WORDS.test(line.message);
  return matchSignature(line.message, quiet ? AT_INFO_LEVEL : SIGNATURES);
}

function weight({ level, message }: Line, match: Match | null): number {
  if (match) {
    const excused = match.signature.atInfoLevel && (level === "info" || level === "warn");
    return BY_STRENGTH[match.signature.strength] + (level === null || excused ? 0 : BY_LEVEL[level]);
  }
  if (level === "warn") return UNMATCHED.warn;
  const kind = EXCEPTION.test(message)
    ? "exception"
    : level === "fatal" || level === "error"
      ? level
      : "words";
  return UNMATCHED[kind] - (EPILOGUE.test(message) ? FOR_EPILOGUE : 0);
}

function discount({ work, recovered, duringShutdown }: Aftermath): number {
  // One stray line after an error is common, and proves no recovery.
  const moved = Math.min(Math.max(work - 0.5, 0), MOST_LINES_OF_WORK) * PER_LINE_OF_WORK;
  return moved + (recovered ? FOR_RECOVERY : 0) + (duringShutdown ? FOR_SHUTDOWN : 0);
}
