import { durationText } from "../config/fields.ts";
import type { End } from "../containers/await-end.ts";
import { Refusal, type Traffic } from "../containers/gate.ts";
import type { ContainerPlan } from "../containers/plan.ts";
import type { PhaseResult } from "./step-records.ts";

const NOT_FOUND = 127;
const KEY_REJECTED =
  "the model's API rejected this host's key: store a new one with `deckhand-agent sandbox credentials`";
const NO_CREDIT =
  "the model's API says that this host's key is out of credit: add some, or store another key with `deckhand-agent sandbox credentials`";

/** What a container's end means. `needs` is a program that its image must have. */
export function judge(
  plan: Pick<ContainerPlan, "image" | "limits" | "timeLimitMs">,
  end: End | Refusal,
  traffic: Traffic | null,
  needs?: string,
): PhaseResult {
  if (end instanceof Refusal) {
    const nothing = { output: "", answer: null, costUsd: null, isCostUnknown: false, deniedHosts: [] };
    return { ending: "refused", reason: end.reason, fault: end.fault, ...nothing };
  }
  const { problem, ...report } = end.transcript.report();
  const ended = (ending: PhaseResult["ending"], reason: string | null): PhaseResult => ({
    ...report,
    ending,
    reason,
    deniedHosts: traffic?.deniedHosts ?? [],
    fault: null,
  });
  if (end.how === "exited" && end.code === 0 && problem === null) return ended("succeeded", null);
  const fault = traffic?.modelFault;
  if (fault) return { ...ended("failed", fault.kind === "model_key" ? KEY_REJECTED : NO_CREDIT), fault };
  if (needs && end.how === "exited" && end.code === NOT_FOUND) {
    const reason = `the image ${plan.image} has no ${needs}: add it, or name another image in agent.toml`;
    return { ...ended("failed", reason), isCostUnknown: false, fault: { kind: "program", subject: needs } };
  }
  switch (end.how) {
    case "over_time":
      return ended("over_time", `time limit ${durationText(plan.timeLimitMs)} exceeded`);
    case "interrupted":
      return ended(
        "interrupted",
        "the container was stopped from outside, as by a restart of Docker or the host",
      );
    case "lost":
      return ended("lost", end.reason);
    case "exited": {
      const memory = `it ran out of memory (the limit is ${Math.round(plan.limits.memory / 2 ** 20)} MB)`;
      const why = end.oomKilled ? memory : (problem ?? "the command failed");
      return ended("failed", end.code === 0 ? why : `${why} (exit code ${end.code})`);
    }
  }
}
