import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Step, type StepResult, stepName } from "@deckhand/shared/tasks";
import type { EdgeStandIn, RunningAgent } from "./agent-harness.ts";
import { docker } from "./containers.ts";
import { eventually } from "./eventually.ts";

const STEP_DEADLINE_MS = 110_000;

/** Makes the steps of one new task, numbered as the edge would. */
export function newTask(profile = "default", repository: string | null = null) {
  const task = randomBytes(8).toString("hex");
  let number = 0;
  const next = (fields: object) =>
    ({ task, attempt: 1, number: ++number, profile, repository, ...fields }) as Step;
  return {
    id: task,
    branch: `deckhand/${task}`,
    work: (prompt: string, more: object = {}) =>
      next({ kind: "work", prompt, title: "A title", maxUsd: 5, ...more }),
    push: (commit: string, more: object = {}) =>
      next({ kind: "push", commit, workflowsApproved: false, ...more }),
    review: (commit: string, prompt = "The task.") => next({ kind: "review", commit, prompt, maxUsd: 5 }),
  };
}

export function sendStep(edge: EdgeStandIn, step: Step) {
  edge.send({ type: "step", id: stepName(step), step });
}

export function resultsOf(edge: EdgeStandIn, step: Step): StepResult[] {
  return edge.framesOf("step_result").flatMap((frame) => (frame.step === stepName(step) ? frame.result : []));
}

/** Sends the step, and waits for the next result of it. */
export function runStep(edge: EdgeStandIn, step: Step) {
  const seen = resultsOf(edge, step).length;
  sendStep(edge, step);
  return eventually(() => resultsOf(edge, step)[seen], STEP_DEADLINE_MS);
}

/** Sends the step, and waits until its live output holds that text. */
export async function beginStep(edge: EdgeStandIn, step: Step, text: string) {
  sendStep(edge, step);
  await eventually(() =>
    edge.framesOf("step_output").some((frame) => frame.step === stepName(step) && frame.text.includes(text)),
  );
}

export function latestOffer(edge: EdgeStandIn) {
  return edge.frames.findLast((frame) => frame.tasks).tasks;
}

export function faultOf(edge: EdgeStandIn, profile = "default"): string | null {
  return latestOffer(edge).profiles.find(({ name }: any) => name === profile).fault;
}

export async function killAgent(agent: RunningAgent) {
  agent.process.kill("SIGKILL");
  await agent.exited;
}

/** The names of a task's containers and volumes. */
export async function remainsOf(task: string) {
  const filter = `--filter=label=deckhand.task=${task}`;
  const listed = await Promise.all([
    docker("ps", "--all", filter, "--format={{.Names}}"),
    docker("volume", "ls", "--quiet", filter),
  ]);
  return listed.flatMap((names) => names.split("\n")).filter(Boolean);
}

/** Removes all that the agent with this state folder has made. */
export async function removeAllOf(state: string) {
  const id = await readFile(join(state, "id"), "utf8").catch(() => "");
  if (!id) return;
  for (const kind of ["container", "volume", "network"]) {
    const all = kind === "container" ? ["--all"] : [];
    const force = kind === "network" ? [] : ["--force"];
    const ours = await docker(kind, "ls", ...all, "--quiet", `--filter=label=deckhand.agent=${id.trim()}`);
    if (ours) await docker(kind, "rm", ...force, ...ours.split("\n"));
  }
}
