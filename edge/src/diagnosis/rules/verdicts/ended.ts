import type { ContainerState } from "@deckhand/shared/container";
import { count } from "../../../wording.ts";
import type { Finding } from "../../diagnosis.ts";
import { relaysStop, saysAskedToStop, saysDone, saysReady } from "../logs/course.ts";
import { futileCollection, reportedGrowth } from "../logs/memory-trend.ts";
import type { Suspect } from "../logs/suspects.ts";
import { lastWords, quoteLines, quoteState } from "../quotes.ts";
import { adviseRestart, hadWorked } from "../restart-advice.ts";
import type { Scene } from "../scene.ts";
import { EXIT_MEANINGS } from "./exit-codes.ts";
import { CRASH, findingFromLine } from "./from-line.ts";
import { oomKill } from "./oom-kill.ts";

const SIGKILL = 137;
const STOP_SIGNALS = new Map([
  [129, "SIGHUP"],
  [130, "SIGINT"],
  [143, "SIGTERM"],
]);
/** What Docker records for a container that was running when the daemon or the host went down. */
const LOST_BY_DOCKER = 255;
/** Servers that always log a request to stop, by their image or by how they say that they are up. */
const ANNOUNCES_STOP =
  /^(?:[\w.-]{1,60}\/){0,2}(?:postgres|mysql|mariadb|mongo|redis|valkey|rabbitmq|elasticsearch)(?::|$)|ready (?:for|to accept) connections|Waiting for connections|Starting gunicorn|Uvicorn running/i;
/** How far from the end a wrapper's report of its child's end may be. */
const WRAPPER_LINES = 15;

/** How strong a line must be to outweigh what the state suggests. */
const OUTWEIGHS_OOM_FLAG = 95;
const OUTWEIGHS_CLEAN_EXIT = 50;
const OUTWEIGHS_EXIT_CODE = 45;
const BETTER_THAN_NOTHING = 10;

/** Explains a run that has ended, once or in a loop. */
export function explainEnd(scene: Scene, state: ContainerState): Finding {
  const finding = explainRun(scene, state);
  if (!scene.looping || finding.type === "restart_loop") return finding;
  // A named cause tells more than the loop that it leads to.
  const isBare = finding.type === "app_crash" || finding.confidence === "low";
  return {
    ...finding,
    type: isBare ? "restart_loop" : finding.type,
    cause: finding.cause.replace(/\.$/, `; Docker has restarted it ${count(state.restartCount, "time")}.`),
  };
}

function explainRun(scene: Scene, state: ContainerState): Finding {
  const [top] = scene.suspects;
  const above = (score: number): Suspect | undefined => (top && top.score >= score ? top : undefined);
  if (wasOomKilled(scene, state, above(OUTWEIGHS_OOM_FLAG))) return oomKill(scene, state);

  const exitCode = state.status === "running" ? null : state.exitCode;
  const meaning = exitCode === null ? undefined : EXIT_MEANINGS[exitCode];
  const looksDeliberate = exitCode === 0 || exitCode === SIGKILL || STOP_SIGNALS.has(exitCode ?? 0);
  if (!looksDeliberate && !scene.looping && wasStoppedThroughWrapper(scene))
    return deliberateEnd(scene, state);
  if (looksDeliberate) {
    const request = scene.lines.slice(-60).findLast(saysAskedToStop);
    const gotPastIt =
      request !== undefined || (top?.work ?? 0) >= 1 || (exitCode === 0 && saysDone(lastWords(scene)));
    const cause = gotPastIt && !scene.looping ? undefined : above(OUTWEIGHS_CLEAN_EXIT);
    if (cause) return findingFromLine(scene, cause);
    if (!scene.looping && exitCode === SIGKILL && !request && wouldAnnounceStop(scene, state))
      return killedUnasked(scene);
    if (!scene.looping) return deliberateEnd(scene, state);
    if (exitCode === 0) return finishedJobLoop(scene, state);
  }
  const mayBeLost = exitCode === LOST_BY_DOCKER && top?.line !== lastWords(scene);
  const cause = above(meaning || mayBeLost ? OUTWEIGHS_EXIT_CODE : BETTER_THAN_NOTHING);
  const fromLine = cause && findingFromLine(scene, cause);
  if (fromLine && (fromLine.signature !== CRASH || meaning?.type !== "config_error")) return fromLine;
  const evidence = [...quoteLines(scene, [cause?.line, lastWords(scene), top?.line]), ...quoteState(scene)];
  if (!meaning) return { ...silentEnd(scene, exitCode), evidence };
  const { restart, ...known } = meaning;
  return { ...known, evidence, restartHelps: adviseRestart(scene, restart), confidence: "medium" };
}

/** A wrapper may also stop its other children because one crashed, so a fresh fault outweighs its word. */
function wasStoppedThroughWrapper({ lines, suspects }: Scene): boolean {
  const ending = lines.slice(-WRAPPER_LINES);
  const relay = ending.findLastIndex(relaysStop);
  const wentOn = ending.slice(relay + 1).some((line) => line.role === "request" || saysReady(line));
  if (relay < 0 || wentOn) return false;
  return !suspects.some(
    ({ line, score, work, duringShutdown }) =>
      score >= OUTWEIGHS_CLEAN_EXIT && work < 1 && !duringShutdown && !relaysStop(line),
  );
}

/** The flag can be set by a child's death long before, and missing after a real kill. */
function wasOomKilled(scene: Scene, state: ContainerState, clearCause: Suspect | undefined): boolean {
  if (state.oomKilled)
    return state.exitCode === SIGKILL || !clearCause || clearCause.match?.signature.type === "oom";
  if (state.status === "running") return scene.hint?.type === "oom" && !clearCause;
  if (state.exitCode !== SIGKILL || clearCause || scene.lines.slice(-10).some(saysAskedToStop)) return false;
  // A stop ends a loop, so SIGKILL in one is not a person's.
  if (scene.looping || scene.hint?.type === "oom" || scene.hint?.type === "memory_pressure") return true;
  return (reportedGrowth(scene.lines) ?? futileCollection(scene.lines)) !== undefined;
}

function wouldAnnounceStop({ lines }: Scene, { image }: ContainerState): boolean {
  return (
    lines.length > 0 &&
    [image, ...lines.map(({ message }) => message)].some((text) => ANNOUNCES_STOP.test(text))
  );
}

function killedUnasked(scene: Scene): Finding {
  return {
    type: "unknown",
    signature: "killed",
    cause:
      "It was killed with SIGKILL and never asked to stop: either the host ran out of memory, or someone ran `docker kill`.",
    evidence: [...quoteState(scene), ...quoteLines(scene, [lastWords(scene)])],
    restartHelps: adviseRestart(scene, "if-it-had-worked"),
    fix: "Start it again, and look in the host's `dmesg` for an out-of-memory kill.",
    confidence: "low",
  };
}

function deliberateEnd(scene: Scene, { exitCode }: ContainerState): Finding {
  const request = scene.lines.findLast((line) => saysAskedToStop(line) || relaysStop(line));
  const finished = exitCode === 0 && !request;
  const signal = STOP_SIGNALS.get(exitCode);
  const stopped =
    exitCode === SIGKILL
      ? "It was killed from outside with no sign of a fault or of running out of memory, as by `docker kill` or a `docker stop` that timed out."
      : `It was asked to stop${signal ? ` (${signal})` : ""} and did; it did not crash.`;
  return {
    type: "unknown",
    signature: finished ? "finished" : "stopped",
    cause: finished ? "It exited with code 0 and no error: it finished its work, or was stopped." : stopped,
    evidence: [...quoteLines(scene, [request, lastWords(scene)]), ...quoteState(scene)],
    restartHelps: "unlikely",
    fix: finished
      ? "Nothing, if it is a one-off job. A server must stay in the foreground, or its container ends."
      : "Find out who or what stopped it before starting it again; `docker events` and the host's journal may say.",
    confidence: exitCode === SIGKILL && !request ? "low" : "medium",
  };
}

function finishedJobLoop(scene: Scene, state: ContainerState): Finding {
  return {
    type: "restart_loop",
    signature: "finished",
    cause: `Its command ends with code 0, and its restart policy has started it again ${count(state.restartCount, "time")}.`,
    evidence: [...quoteLines(scene, [lastWords(scene), scene.suspects[0]?.line]), ...quoteState(scene)],
    restartHelps: "unlikely",
    fix: 'Give a one-off job `restart: "no"`. A server must stay in the foreground.',
    confidence: "high",
  };
}

function silentEnd(scene: Scene, exitCode: number | null): Omit<Finding, "evidence"> {
  const restartHelps = adviseRestart(scene, "if-it-had-worked");
  if (exitCode === LOST_BY_DOCKER && !scene.looping && !scene.logsFailure && hadWorked(scene)) {
    const cause =
      "It ended with code 255 and no error, as containers do when the host or Docker itself goes down.";
    const fix = "Start it again, and give it `restart: unless-stopped`.";
    return { type: "unknown", signature: "host-went-down", cause, restartHelps, fix, confidence: "low" };
  }
  const ending = exitCode === null ? "It ended unexpectedly" : `It exited with code ${exitCode}`;
  const why = scene.logsFailure
    ? `its log is not available, because ${scene.logsFailure}`
    : "its log does not say why";
  const fix = "Look for a log file inside its volumes, or raise its log level, and check what last changed.";
  return {
    type: "app_crash",
    signature: CRASH,
    cause: `${ending}, and ${why}.`,
    restartHelps,
    fix,
    confidence: "low",
  };
}
