// What a finding becomes once it is known to be one link of a chain of failures.
import { type Finding, NOTHING_WRONG } from "./diagnosis.ts";

/** It ended with no fault of its own. */
export const STOPPED = new Set(["stopped", "finished", "killed", "created", "paused"]);

export function asCauseOfOthers(finding: Finding, name: string): Finding {
  if (finding.signature === NOTHING_WRONG) {
    const cause = `${name} is up again, but services that need it failed while it was down.`;
    return {
      ...finding,
      type: "dependency_failure",
      cause,
      restartHelps: "likely",
      fix: "Restart those services.",
    };
  }
  if (!STOPPED.has(finding.signature))
    return { ...finding, cause: finding.cause.replace(/\.?$/, `; services that need ${name} fail with it.`) };
  return {
    ...finding,
    type: "dependency_failure",
    cause: `${name} is stopped, and services that need it are failing.`,
    restartHelps: "likely",
    fix: `Start ${name}, and then those services. If it was stopped on purpose, dismiss this.`,
    confidence: "high",
  };
}

export function asConsequence(finding: Finding, dependency: string): Finding {
  return {
    ...finding,
    type: "dependency_failure",
    cause: `It needs ${dependency}, which is down.`,
    restartHelps: "unlikely",
    fix: `Bring ${dependency} back first.`,
    confidence: "high",
  };
}
