import { randomBytes } from "node:crypto";
import { type Step, stepName } from "@deckhand/shared/tasks";
import type { Profile } from "../config/profile.ts";
import type { Host } from "../sandbox/host.ts";
import type { Isolation } from "../sandbox/isolation.ts";
import { listTaskContainers, listTaskVolumes, removeContainers, removeVolumes } from "./leftovers.ts";
import { StepRun } from "./step-run.ts";

const MAX_USD = 0.5;

/** Runs a step that the host thought of itself, such as a trial. Nothing of it is stored or left behind. */
export async function runOwnStep<Value>(
  owner: Host,
  isolation: Isolation,
  name: string,
  profile: Profile,
  prompt: string,
  job: (run: StepRun, step: Step) => Promise<Value>,
): Promise<Value> {
  // Marked apart, or a running agent would sweep it away as a step that the edge does not want.
  const host = { ...owner, id: `${owner.id}-own` };
  const task = randomBytes(8).toString("hex");
  const place = { task, attempt: 1, number: 1, profile: name };
  const step: Step = { kind: "work", ...place, prompt, maxUsd: MAX_USD, repository: null, title: "" };
  const record = { step, receivedAt: Date.now(), phases: {}, notes: [], result: null };
  const unwatched = { signal: new AbortController().signal, store(): void {}, onOutput(): void {} };
  try {
    return await job(new StepRun({ host, isolation, profile, record, isResumed: false, ...unwatched }), step);
  } finally {
    const [containers, volumes] = await Promise.all([listTaskContainers(host), listTaskVolumes(host)]);
    if (containers.ok)
      await removeContainers(
        host,
        containers.value.filter(({ owner: of }) => of === stepName(step)),
      );
    if (volumes.ok)
      await removeVolumes(
        host,
        volumes.value.filter(({ owner: of }) => of === task),
      );
  }
}
