import { onTestFinished } from "vitest";
import { type AgentOptions, connectAgent, scratchFolder } from "../../support/agent-harness.ts";
import { docker } from "../../support/containers.ts";
import { removeAllOf } from "../../support/sandbox-steps.ts";

/** Prints `began`, and ends when `release` is called. */
export const HOLD = "echo began; until [ -e /tmp/go ]; do sleep 0.1; done";
export const release = (container: string) => docker("exec", container, "touch", "/tmp/go");

/** A host with no set-up at all, whose default profile runs each prompt as a shell script in busybox. */
export async function plainHost(moreToml = "", env?: AgentOptions["env"]) {
  const state = scratchFolder();
  onTestFinished(() => removeAllOf(state));
  const config = `[profiles.default]\nimage = "${process.env.TEST_IMAGE}"\nisolated = false\ncommand = 'eval "$(cat)"'\n${moreToml}`;
  const { edge, agent } = await connectAgent({ config, state, env });
  const startAgain = async (changes: AgentOptions = {}) =>
    (await connectAgent({ config, state, env, edge, ...changes })).agent;
  return { edge, agent, config, startAgain };
}
