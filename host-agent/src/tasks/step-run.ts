import { stepName } from "@deckhand/shared/tasks";
import { durationText } from "../config/fields.ts";
import type { Profile } from "../config/profile.ts";
import { type End, awaitEnd } from "../containers/await-end.ts";
import { type Gate, Refusal, type Traffic, directGate } from "../containers/gate.ts";
import { adoptOrLaunch } from "../containers/launch.ts";
import type { ContainerPlan } from "../containers/plan.ts";
import { type Transcript, plainTranscript } from "../containers/transcript.ts";
import type { RunDocker } from "../docker/processes.ts";
import type { Host } from "../sandbox/host.ts";
import type { Isolation, ModelAccess } from "../sandbox/isolation.ts";
import type { PhaseResult, StepRecord } from "./step-records.ts";

export const KEY_REJECTED =
  "the model's API rejected this host's key: store a new one with `deckhand-agent sandbox init`";

/** One container of a step. */
export interface Phase extends Pick<ContainerPlan, "command" | "input" | "mounts"> {
  /** `main` takes the step's own name. */
  name: string;
  gate: Gate;
  image?: string;
  env?: Record<string, string>;
  timeLimitMs?: number;
  newTranscript?: () => Transcript;
  /** Keeps its output from the task's page while it runs. */
  isQuiet?: boolean;
}

export interface StepContext {
  host: Host;
  isolation: Isolation;
  profile: Profile;
  record: StepRecord;
  isResumed: boolean;
  /** Once aborted, the run throws and stores nothing more. */
  signal: AbortSignal;
  store: () => void;
  onOutput: (transcript: Transcript) => void;
}

/** Runs a step's containers. Each one's result is stored, so after a restart the step replays up to where it was. */
export class StepRun {
  readonly host: Host;
  readonly profile: Profile;
  readonly #context: StepContext;

  constructor(context: StepContext) {
    const { host, profile, signal } = context;
    const docker: RunDocker = async (args, options) => {
      signal.throwIfAborted();
      const outcome = await host.docker(args, options);
      signal.throwIfAborted();
      return outcome;
    };
    this.host = { ...host, docker };
    this.profile = profile;
    this.#context = context;
  }

  readonly note = (sentence: string): void => {
    const { record, store } = this.#context;
    if (record.notes.includes(sentence)) return;
    record.notes.push(sentence);
    store();
  };

  /** For a container that runs the task's own code. */
  taskGate(model: ModelAccess): Gate {
    const { isolation, profile, signal } = this.#context;
    if (profile.isolated) return isolation.gate({ profile, model, note: this.note, signal });
    if (model !== "none" && this.host.config.telemetry.endpoint)
      this.note("It ran without telemetry, because the profile is not isolated and so has no gateway.");
    return directGate(null);
  }

  async phase(phase: Phase): Promise<PhaseResult> {
    const { record, signal, store } = this.#context;
    const stored = record.phases[phase.name];
    if (stored) return stored;

    const plan = this.#plan(phase);
    let end: End | Refusal;
    let traffic: Traffic | null;
    try {
      end = await this.#runToEnd(phase, plan);
    } finally {
      traffic = await phase.gate.close(plan);
    }
    signal.throwIfAborted();
    const result = judge(plan, end, traffic);
    record.phases[phase.name] = result;
    store();
    // Only once its result is stored: a container that is gone would otherwise be launched again.
    if (result.ending === "over_time") await this.host.docker(["rm", "--force", "--volumes", plan.name]);
    return result;
  }

  async #runToEnd({ gate, newTranscript, isQuiet }: Phase, plan: ContainerPlan): Promise<End | Refusal> {
    const { record, isResumed, signal, onOutput } = this.#context;
    const resumedFrom = isResumed ? record.receivedAt : null;
    const started = await adoptOrLaunch(this.host, { plan, gate, resumedFrom, note: this.note });
    if (started instanceof Refusal) return started;
    return awaitEnd(this.host.docker, started, {
      newTranscript: newTranscript ?? plainTranscript,
      onOutput: isQuiet ? () => {} : onOutput,
      signal,
    });
  }

  #plan({ name, command, input, mounts, image, env, timeLimitMs }: Phase): ContainerPlan {
    const { step } = this.#context.record;
    return {
      name: name === "main" ? stepName(step) : `${stepName(step)}-${name}`,
      task: step.task,
      step: stepName(step),
      image: image ?? this.profile.image,
      command,
      input,
      env: env ?? {},
      mounts,
      limits: this.profile,
      timeLimitMs: timeLimitMs ?? this.profile.time_limit,
    };
  }
}

function judge(plan: ContainerPlan, end: End | Refusal, traffic: Traffic | null): PhaseResult {
  if (end instanceof Refusal) {
    const { reason, fault } = end;
    return { ending: "refused", reason, fault, output: "", answer: null, costUsd: null, deniedHosts: [] };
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
  if (traffic?.keyRejected) return { ...ended("failed", KEY_REJECTED), fault: { kind: "model_key" } };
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
