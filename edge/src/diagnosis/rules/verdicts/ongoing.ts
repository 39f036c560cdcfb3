import { showsWork } from "../logs/course.ts";
import { EXCEPTION, TROUBLE_WORDS } from "../logs/line.ts";
import type { Suspect } from "../logs/suspects.ts";
import type { Scene } from "../scene.ts";

const REPEATS = 3;
const WORK_AFTER_ONE_ERROR = 2;
/** Errors rarer than one in this many lines of work are a service's ordinary lot. */
const WORK_PER_ERROR = 5;
const READS_AFTER_FULL_DISK = 20;
const EXPLAINS_FAILING_CHECK = 35;
const THREAD_DIED =
  /Exception in thread|terminated with exception|panicked at|Task exception was never retrieved/;

/** The suspects in a running container's log that report something still going on. */
export function ongoing(scene: Scene): Suspect[] {
  return scene.suspects.filter((suspect) => isOngoing(scene, suspect));
}

function isOngoing(scene: Scene, suspect: Suspect): boolean {
  const { line, match, work, recovered, score, index } = suspect;
  const health = scene.state?.health?.status;
  if (line.level === "info" && !match?.signature.atInfoLevel) return false;
  if (health === "unhealthy" && score >= EXPLAINS_FAILING_CHECK) return true;
  const repeats = scene.suspects.filter((other) =>
    match ? other.match?.signature === match.signature : other.line.shape === line.shape,
  );
  if (recovered || repeats.some((other) => other.index > index && other.work !== work)) return false;
  if (!match) return work < 1 && stopsItsWork(scene, suspect, repeats);

  const { clientsCauseIt, strength, type } = match.signature;
  const isWarning = line.level === "warn";
  if (clientsCauseIt && health === "healthy" && isWarning) return false;
  if (keepsHappening(repeats, work)) return true;
  if (clientsCauseIt && (health === "healthy" || isWarning)) return false;
  if (strength !== "root") return work < 1 && (!isWarning || repeats.length > 1);
  // Requests that it still serves do not show that it can write again.
  const onlyServed = scene.lines.slice(index).every((later) => later.role === "request" || !showsWork(later));
  return work < (type === "disk_pressure" && onlyServed ? READS_AFTER_FULL_DISK : WORK_AFTER_ONE_ERROR);
}

/** It is frequent, and the quiet since the last is no longer than the gaps before. */
function keepsHappening(repeats: Suspect[], workSince: number): boolean {
  const workSinceFirst = Math.max(...repeats.map(({ work }) => work));
  const usualGap = (workSinceFirst - workSince) / (repeats.length - 1);
  return (
    repeats.length >= REPEATS &&
    workSinceFirst <= WORK_PER_ERROR * repeats.length &&
    workSince <= 1 + 2 * usualGap
  );
}

/** Servers log and survive errors all day, so one that no signature knows needs more against it. */
function stopsItsWork({ state, lines, suspects }: Scene, { line }: Suspect, repeats: Suspect[]): boolean {
  const onlyRepeats = repeats.filter(({ work }) => work < 1).length >= REPEATS;
  const isError = line.level === "error" || line.level === "fatal" || EXCEPTION.test(line.message);
  if (!isError) return onlyRepeats && state?.health?.status !== "healthy" && TROUBLE_WORDS.test(line.message);
  return (
    onlyRepeats ||
    (line.level === "fatal" && state?.health?.status !== "healthy") ||
    lines.slice(-40).some(({ message }) => THREAD_DIED.test(message)) ||
    suspects.some(({ match }) => match?.signature.id === "child-not-replaced")
  );
}
