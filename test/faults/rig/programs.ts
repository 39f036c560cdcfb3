import { once } from "node:events";
import { join } from "node:path";
import { type Child, killGroup, startChild } from "../../../edge/cli/local/child.ts";
import type { RuntimeOrder } from "../../../edge/cli/local/runtime-messages.ts";

const DIST = join(import.meta.dirname, "../../../dist");

/** One of the shipped bundles, with none of the developer's settings, and its log over all its lives. */
function program(args: string[], env: Record<string, string> = {}) {
  const log: string[] = [];
  let child: Child | undefined;
  return {
    log,
    start: () => (child = startChild(args, { PATH: process.env.PATH, ...env }, (line) => log.push(line))),
    async kill() {
      const dying = child;
      child = undefined;
      if (dying) killGroup(dying.process.pid!);
      await dying?.ended;
    },
  };
}

export function agentProgram(config: string, state: string, env: Record<string, string>) {
  return program([join(DIST, "deckhand-agent.js"), "run", "--config", config, "--state", state], env);
}

export function edgeProgram(order: Omit<RuntimeOrder, "port">, env: Record<string, string>) {
  const runtime = program(
    ["--import", join(import.meta.dirname, "evict-on-request.ts"), join(DIST, "local-runtime.js")],
    env,
  );
  let child: Child;
  let url: string | undefined;

  async function ask(message: object | string): Promise<any> {
    child.process.send(message);
    const [answer] = await Promise.race([once(child.process, "message"), child.ended.then(() => [])]);
    if (!answer || answer.failure)
      throw new Error(`The edge ended: ${answer?.failure ?? runtime.log.at(-1)}`);
    return answer;
  }

  return {
    log: runtime.log,
    /** Undefined while it is down. Each life takes a free port, since another program may take the last one's. */
    url: () => url,
    async start() {
      child = runtime.start();
      ({ url } = await ask({ ...order, port: 0 }));
    },
    kill() {
      url = undefined;
      return runtime.kill();
    },
    /** Gives the reason when the runtime declines. */
    evict: async (webSockets: "close" | "hibernate"): Promise<string | undefined> =>
      (await ask(webSockets)).declined,
  };
}
