import type { ContainerState } from "@deckhand/shared/container";
import { mebibytes } from "../../../wording.ts";
import type { Finding } from "../../diagnosis.ts";
import { lastWordOnMemory, reportedGrowth } from "../logs/memory-trend.ts";
import { lastWords, quoteLines, quoteState } from "../quotes.ts";
import { adviseRestart, hadWorked } from "../restart-advice.ts";
import type { Scene } from "../scene.ts";

export function oomKill(scene: Scene, state: ContainerState): Finding {
  const { memoryBytes } = state.limits;
  const where = memoryBytes
    ? `at its memory limit of ${mebibytes(memoryBytes)}`
    : "when the host ran out of memory";
  const said = scene.suspects.find(
    ({ match }) => match?.signature.type === "oom" || match?.signature.type === "memory_pressure",
  );
  const signs = [said?.line, reportedGrowth(scene.lines), lastWordOnMemory(scene.lines)];
  const lines = [signs.find(Boolean), lastWords(scene), ...signs];
  const restartHelps = adviseRestart(scene, "if-it-did-not-cope");
  return {
    type: "oom",
    signature: "oom-kill",
    cause: describe(scene, state, where),
    evidence: [...quoteState(scene), ...quoteLines(scene, lines)],
    restartHelps,
    fix:
      restartHelps === "likely"
        ? "A restart frees the memory for now. Then look for a leak or an oversized job, or raise the limit."
        : "Give it more memory, or make it need less: fewer workers, a smaller heap or less data.",
    confidence: state.oomKilled && !scene.alive ? "high" : "medium",
  };
}

function describe(scene: Scene, state: ContainerState, where: string): string {
  if (scene.alive) return `The kernel killed one of its processes ${where}, though the container is running.`;
  if (!state.oomKilled)
    return `It was killed with SIGKILL, probably ${where}, though Docker did not flag it.`;
  return `The kernel killed it ${where}${hadWorked(scene) ? "" : ", before it had finished starting"}.`;
}
