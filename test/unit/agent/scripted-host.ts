import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { edgeFrame, parseFrame } from "@deckhand/shared/protocol";
import { createContainerParts } from "../../../host-agent/src/agent.ts";
import { configSchema } from "../../../host-agent/src/config/schema.ts";
import type { RunOptions } from "../../../host-agent/src/docker/processes.ts";
import { scratchFolder } from "../../support/agent-harness.ts";

export interface ScriptedContainer {
  name: string;
  id: string;
  labels?: Record<string, string>;
  state?: object;
  stopTimeout?: number;
}

/** The agent from parsed frame to command line, over a Docker that finds containers as the real one does. */
export function scriptedHost(containers: ScriptedContainer[], config: object = {}, state = scratchFolder()) {
  const runs: { args: readonly string[]; options?: RunOptions }[] = [];
  const answers: Record<string, () => Outcome<string> | Promise<Outcome<string>>> = {};

  async function docker(args: readonly string[], options?: RunOptions) {
    runs.push({ args, options });
    if (args[0] !== "container" || answers.container) return answers[args[0]!]?.() ?? succeed("");
    const asked = args.at(-1)!;
    const found =
      containers.find(({ name }) => name === asked) ?? containers.find(({ id }) => id.startsWith(asked));
    return found ? succeed(JSON.stringify([inspected(found)])) : fail("absent", "no such container");
  }

  const edge = { now: () => Date.now(), isListening: () => false, send() {} };
  const { dispatcher } = createContainerParts(configSchema.parse(config), state, docker, edge);
  async function send(frame: unknown): Promise<any> {
    const parsed = parseFrame(edgeFrame, JSON.stringify(frame));
    if (!parsed.ok || (parsed.value.type !== "request" && parsed.value.type !== "command")) return parsed;
    return ((await dispatcher.answer(parsed.value)) as any).outcome;
  }

  return {
    runs,
    answers,
    state,
    send,
    count: (verb: string) => runs.filter(({ args }) => args[0] === verb).length,
    ask: (tool: string, fields: object) => send({ type: "request", id: "read", call: { tool, ...fields } }),
    restart: (id: string, { name, id: containerId }: ScriptedContainer, unlessUp?: object) =>
      send({
        type: "command",
        id,
        deadline: Date.now() + 60_000,
        command: { action: "restart", container: name, containerId, unlessUp },
      }),
  };
}

export function inspected({ name, id, labels, state, stopTimeout }: ScriptedContainer) {
  const time = "2020-01-01T00:00:00Z";
  return {
    Id: id,
    Name: `/${name}`,
    Created: time,
    RestartCount: 0,
    State: {
      Status: "exited",
      ExitCode: 1,
      OOMKilled: false,
      Error: "",
      StartedAt: time,
      FinishedAt: time,
      ...state,
    },
    Config: { Image: "app", Labels: labels, StopTimeout: stopTimeout },
    HostConfig: { RestartPolicy: { Name: "" }, ReadonlyRootfs: false },
  };
}
