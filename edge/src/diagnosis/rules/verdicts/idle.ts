import type { Finding } from "../../diagnosis.ts";
import { quoteState } from "../quotes.ts";
import type { Scene } from "../scene.ts";

const STATUSES = new Map<string, Pick<Finding, "cause" | "fix" | "restartHelps">>([
  [
    "paused",
    {
      cause: "It has been paused, so its processes are frozen.",
      fix: "Run `docker unpause` once whoever paused it, such as a backup, has finished.",
      restartHelps: "unlikely",
    },
  ],
  [
    "created",
    {
      cause: "It was created but never started.",
      fix: "Start it, and check whether a deploy stopped half-way.",
      restartHelps: "likely",
    },
  ],
  [
    "removing",
    { cause: "It is being removed.", fix: "Nothing, if that was meant.", restartHelps: "unlikely" },
  ],
  [
    "dead",
    {
      cause: "Docker failed to remove it, and it cannot be started again.",
      fix: "Remove it with `docker rm -f`, and create it again.",
      restartHelps: "unlikely",
    },
  ],
]);

/** A status that is neither a run nor the end of one, and so explains itself. */
export function explainIdle(scene: Scene, status: string): Finding | null {
  const known = STATUSES.get(status);
  return known
    ? { ...known, type: "unknown", signature: status, evidence: quoteState(scene), confidence: "high" }
    : null;
}
