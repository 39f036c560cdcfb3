import { createHash } from "node:crypto";
import { once } from "node:events";
import { AGENT_PATH, PING, PONG, agentFrame, edgeFrame } from "@deckhand/shared/protocol";
import { WebSocket } from "ws";
import { failedStep } from "../../edge/src/tasks/results.ts";
import type { Deckhand } from "./deckhand.ts";
import { eventually } from "./eventually.ts";
import { REPOSITORY } from "./github-world.ts";

export function profile(more: object = {}) {
  return {
    name: "default",
    repositories: [REPOSITORY],
    fault: null,
    repositoryFaults: [],
    maxUsd: null,
    ...more,
  };
}

export function change(seed: string, more: object = {}) {
  const commit = createHash("sha1").update(seed).digest("hex");
  return { commit, baseBranch: "main", pushed: false, workflows: [], ...more };
}

export function verdictOn(step: any, verdict: "confirmed" | "refuted", problem = "It greets nobody.") {
  const findings = verdict === "refuted" ? [{ file: "greet.js", line: 3, problem }] : [];
  return { verdict: { commit: step.commit, verdict, summary: `It is ${verdict}.`, findings } };
}

export type ScriptedHost = Awaited<ReturnType<typeof connectScriptedHost>>;

/** The other end of the protocol, for results and timings that a test must choose. Every frame is checked, both ways. */
export async function connectScriptedHost(deckhand: Deckhand, name: string, firstOffer: object = {}) {
  const { token } = (await deckhand.api("POST", "/api/hosts", { name })).body;
  let offer = {
    capacity: 8,
    profiles: [profile()],
    telemetry: { state: "off", reason: null },
    ...firstOffer,
  };
  let socket: WebSocket;
  let heartbeat: NodeJS.Timeout;
  /** Each once, in the order first sent. */
  const steps = new Map<string, any>();
  const taken = new Set<string>();
  const kept = { steps: [] as string[], workspaces: [] as string[] };
  const send = (frame: object) => socket.send(JSON.stringify(agentFrame.parse(frame)));

  async function connect() {
    const opened = new WebSocket(deckhand.url + AGENT_PATH, {
      headers: { authorization: `Bearer ${token}` },
    });
    socket = opened.on("error", () => {});
    opened.on("message", (data: Buffer) => {
      if (String(data) === PONG) return;
      const frame = edgeFrame.parse(JSON.parse(String(data)));
      if (frame.type === "keep") Object.assign(kept, frame);
      if (frame.type === "step") steps.set(frame.id, { id: frame.id, ...frame.step });
    });
    await once(opened, "open");
    const pings = setInterval(() => opened.send(PING), 5000).unref();
    heartbeat = pings;
    opened.on("close", () => clearInterval(pings));
    send({
      type: "hello",
      protocol: 1,
      version: "0",
      aliases: [],
      features: [],
      docker: { ok: true, reason: null },
      tasks: offer,
    });
    await once(opened, "message");
  }

  const stepsOf = (task: string) => [...steps.values()].filter((step) => step.task === task);

  /** Waits for the task's next step, which must be of that kind. */
  async function next(task: string, kind: string) {
    const step = await eventually(() => stepsOf(task).find(({ id }) => !taken.has(id)));
    taken.add(step.id);
    if (step.kind !== kind) throw new Error(`Expected a ${kind} step, and got ${JSON.stringify(step)}`);
    return step;
  }

  function answer(step: any, result: object = {}) {
    send({
      type: "step_result",
      step: step.id,
      result: { ...failedStep(""), ending: "done", reason: null, ...result },
    });
  }

  /** Answers a work, a push and a review step, and gives the work step. */
  async function round(task: string, verdict: "confirmed" | "refuted", result: object = {}) {
    const work = await next(task, "work");
    answer(work, { change: change(work.id), ...result });
    answer(await next(task, "push"));
    const review = await next(task, "review");
    answer(review, verdictOn(review, verdict));
    return work;
  }

  await connect();
  return {
    kept,
    stepsOf,
    next,
    answer,
    round,
    send,
    connect,
    disconnect: () => socket.terminate(),
    /** Leaves the socket open, as a machine that has lost its power does. */
    freeze: () => clearInterval(heartbeat),
    offer(changes: object) {
      offer = { ...offer, ...changes };
      send({ type: "offer", tasks: offer });
    },
  };
}
