import { type Evidence, type Finding, MAX_QUOTES } from "../diagnosis.ts";
import { readScene } from "./scene.ts";
import { explainEnd } from "./verdicts/ended.ts";
import { explainIdle } from "./verdicts/idle.ts";
import { startFailure } from "./verdicts/not-started.ts";
import { explainWithoutState } from "./verdicts/out-of-sight.ts";
import { explainRunning } from "./verdicts/running.ts";

/** Says what is wrong with a container and whether a restart will help. Pure, and needs no model. */
export function diagnoseByRules(evidence: Evidence): Finding {
  const finding = asWitnessed(explain(evidence), evidence);
  return { ...finding, evidence: finding.evidence.slice(0, MAX_QUOTES) };
}

function explain(evidence: Evidence): Finding {
  const scene = readScene(evidence);
  if (!evidence.state.ok) return explainWithoutState(scene, evidence.container, evidence.state);
  const state = evidence.state.value;
  if (state.startError && state.status !== "running") return startFailure(state.startError);
  return (
    explainIdle(scene, state.status) ??
    (scene.alive ? explainRunning(scene, state) : explainEnd(scene, state))
  );
}

/** The agent reports no stop that went through Docker, so what looks like one was something else. */
function asWitnessed(finding: Finding, { trouble, state }: Evidence): Finding {
  if (!trouble || !state.ok || finding.signature !== "stopped") return finding;
  return {
    ...finding,
    type: "app_crash",
    signature: "signalled",
    cause: `It was ended by a signal that did not come through Docker (exit code ${state.value.exitCode}).`,
    restartHelps: "likely",
    fix: "Start it again. The host's journal and `dmesg` may say what ended it.",
    confidence: "low",
  };
}
