import type { Failure } from "@deckhand/shared/outcome";
import type { Finding } from "../../diagnosis.ts";
import { lastWords, quoteLines } from "../quotes.ts";
import type { Scene } from "../scene.ts";
import { findingFromLine } from "./from-line.ts";

const WORTH_TRUSTING = 35;

/** Does what it can with no state: the container is gone, or Docker could not be asked. */
export function explainWithoutState(scene: Scene, container: string, failure: Failure): Finding {
  const absent = failure.kind === "absent";
  const [top] = scene.suspects;
  const situation = absent
    ? `Docker has no container named ${container}`
    : `Its state is not available, because ${failure.reason}`;
  if (top && top.score >= WORTH_TRUSTING) {
    const finding = findingFromLine(scene, top);
    return {
      ...finding,
      evidence: [...finding.evidence, { source: "state", text: situation }],
      restartHelps: absent ? "unlikely" : finding.restartHelps,
      fix: absent
        ? `The container no longer exists, so it must be created again. ${finding.fix}`
        : finding.fix,
      confidence: finding.confidence === "high" ? "medium" : "low",
    };
  }
  const { hint } = scene;
  return {
    type: hint?.type ?? "unknown",
    signature: absent ? "absent" : "could-not-tell",
    cause: hint
      ? `${situation}, so all that is known is that the alert reports ${hint.claim}.`
      : `${situation}.`,
    evidence: [...(hint ? [hint.quote] : []), ...quoteLines(scene, [lastWords(scene)])],
    restartHelps: absent ? "unlikely" : "unknown",
    fix: absent
      ? "If it should exist, create it again. If it was removed or renamed on purpose, update the alert's rule."
      : "Check the host, its agent and Docker; the container itself may be fine.",
    confidence: "low",
  };
}
