import type { Finding } from "../../diagnosis.ts";
import { saysDone, saysRetrying } from "../logs/course.ts";
import { endpointIn, fillSlots, gist, pathIn } from "../logs/details.ts";
import { EXCEPTION, type Line } from "../logs/line.ts";
import type { Suspect } from "../logs/suspects.ts";
import { elaboration, quoteState, quoteSuspect } from "../quotes.ts";
import { adviseRestart, isOnTmpfs } from "../restart-advice.ts";
import type { Scene } from "../scene.ts";
import type { RestartRule, Signature } from "../signatures/signature.ts";
import type { Match } from "../signatures/table.ts";
import { refusesItsSettings } from "./refused-settings.ts";

/** Every crash that no signature explains, whether once or in a loop. */
export const CRASH = "crash";

const SURE_SCORE = 90;
const FAIR_SCORE = 50;
const NEIGHBOURHOOD = 40;
const UNREACHABLE = new Set(["no-route", "connection-refused", "connection-timed-out"]);
const RESOLVER_FAILED =
  /server misbehaving|SERVFAIL|EAI_AGAIN|Temporary failure in name|:53: .{0,80}(?:timeout|refused)/i;
const LOOKED_UP = /\b(?:resolve[ds]|cached|pinned)\b.{0,80}\b\d{1,3}(?:\.\d{1,3}){3}\b/i;

/** The finding when one line of the log is the cause. */
export function findingFromLine(scene: Scene, suspect: Suspect): Finding {
  const evidence = [...quoteSuspect(scene, suspect), ...quoteState(scene)];
  return {
    ...(suspect.match ? recognised(scene, suspect, suspect.match) : unrecognised(scene, suspect)),
    evidence,
  };
}

function recognised(scene: Scene, suspect: Suspect, { signature, groups }: Match): Omit<Finding, "evidence"> {
  const context = contextOf(scene, suspect);
  const path = context.map(({ message }) => pathIn(message)).find(Boolean);
  const kin = scene.suspects.filter(({ match }) => match?.signature === signature);
  const onset = scene.alive ? Math.min(...kin.map(({ index }) => index)) : suspect.index;
  const restartHelps = adviseRestart(scene, restartRule(scene, signature, suspect), onset, path);
  const onTmpfs = signature.restart === "if-tmpfs" && isOnTmpfs(scene, path);
  const fix = fillSlots(signature.fix, groups, context);
  return {
    type: signature.type,
    signature: signature.id,
    cause: fillSlots(signature.cause, groups, context),
    restartHelps,
    fix: onTmpfs
      ? "It is on a tmpfs, which a restart empties. Enlarge the tmpfs, or have the program clean up after itself."
      : fix,
    confidence: suspect.score >= SURE_SCORE ? "high" : suspect.score >= FAIR_SCORE ? "medium" : "low",
  };
}

/** A live process that reconnects is already doing what a restart would, unless it never looks the name up again. */
function restartRule({ alive, lines }: Scene, signature: Signature, suspect: Suspect): RestartRule {
  if (!alive) return signature.restart;
  if (signature.id === "connection-lost" && lines.slice(suspect.index).some(saysRetrying)) return "never";
  if (signature.id === "name-not-resolved" && lostItsResolver(lines, suspect)) return "always";
  const lookUps = lines
    .slice(0, suspect.index)
    .filter((line) => line.role === "note" && LOOKED_UP.test(line.message));
  return UNREACHABLE.has(signature.id) && lookUps.length === 1 ? "if-it-had-worked" : signature.restart;
}

/** A container keeps the DNS servers that the host had when it started. Other containers' names have no dots. */
function lostItsResolver(lines: Line[], { line, match }: Suspect): boolean {
  const host = match?.groups.host ?? endpointIn(line.message) ?? "";
  const onset = lines.findIndex(({ shape }) => shape === line.shape);
  return (
    RESOLVER_FAILED.test(line.message) && /[a-z]\.[a-z]/i.test(host) && lines.slice(0, onset).some(saysDone)
  );
}

function unrecognised(scene: Scene, suspect: Suspect): Omit<Finding, "evidence"> {
  const { line, index, score } = suspect;
  // Rust, among others, puts the message on the line under its header.
  const [under] = line.message.endsWith(":") ? elaboration(scene.lines, index) : [];
  const said = gist(under ? `${line.message} ${under.message}` : line.message);
  if (refusesItsSettings(scene, suspect)) {
    return {
      type: "config_error",
      signature: "config-unusable",
      cause: `It stopped while starting, probably over a setting: “${said}”.`,
      restartHelps: "unlikely",
      fix: "Correct the setting that the quoted line is about, and recreate the container.",
      confidence: "medium",
    };
  }
  const isClear = score >= FAIR_SCORE || line.level === "fatal" || EXCEPTION.test(line.message);
  const restartHelps = adviseRestart(scene, "if-it-had-worked", index);
  const opening = scene.alive
    ? "It is still running, but failing with"
    : isClear
      ? "It crashed with"
      : "The cause is not clear, but before it ended it logged";
  return {
    type: "app_crash",
    signature: CRASH,
    cause: `${opening} “${said}”.`,
    restartHelps,
    fix:
      restartHelps === "likely"
        ? "It had been working, so a restart should bring it back. Then trace the quoted error, or it will come again."
        : "Correct what the quoted line reports, or go back to the last image and settings that worked.",
    confidence: isClear ? "medium" : "low",
  };
}

/** Where a cause's details may be: the line, what carries it on, and nearby reports of the same fault. */
function contextOf(scene: Scene, suspect: Suspect): Line[] {
  const nearby = scene.suspects.filter(
    ({ index, match, work }) =>
      match?.signature.type === suspect.match?.signature.type &&
      work === suspect.work &&
      Math.abs(index - suspect.index) < NEIGHBOURHOOD,
  );
  return [
    suspect.line,
    ...elaboration(scene.lines, suspect.index),
    ...nearby.slice(0, 5).map(({ line }) => line),
  ];
}
