import { isWell } from "@deckhand/shared/container";
import { type Evidence, type Finding, NOTHING_WRONG, type Quote } from "../diagnosis.ts";

/** Says why a container failed, from its state and logs alone. */
export function diagnoseByRules({ container, state, logs }: Evidence): Finding {
  const evidence: Quote[] = (logs.ok ? logs.value.lines : [])
    .filter(({ text }) => /fatal|error|panic|exception/i.test(text))
    .slice(-3)
    .reverse()
    .map(({ text }) => ({ source: "logs", text }));
  const finding = (
    type: Finding["type"],
    signature: string,
    cause: string,
    restartHelps: Finding["restartHelps"],
  ): Finding => ({
    type,
    signature,
    cause,
    evidence,
    restartHelps,
    fix: "Read the quoted lines.",
    confidence: "low",
  });
  if (!state.ok)
    return finding(
      "unknown",
      "no-evidence",
      `The state of ${container} is not available, because ${state.reason}.`,
      "unknown",
    );
  if (isWell(state.value)) return finding("unknown", NOTHING_WRONG, "Nothing looks wrong.", "unlikely");
  if (state.value.oomKilled)
    return finding("oom", "oom-kill", "It was killed at its memory limit.", "unlikely");
  const cause = `It exited with code ${state.value.exitCode}.`;
  if (state.value.status === "restarting") return finding("restart_loop", "crash", cause, "unlikely");
  return finding("app_crash", "crash", cause, "likely");
}
