import { VERSION } from "@deckhand/shared/version";
import { execa } from "execa";
import { expect, test } from "vitest";
import { AGENT_BUNDLE, AGENT_TOKEN, spawnAgent, startEdgeStandIn } from "../../support/agent-harness.ts";
import { eventually } from "../../support/eventually.ts";

test("--version prints the package's version", async () => {
  expect((await execa(process.execPath, [AGENT_BUNDLE, "--version"])).stdout).toBe(VERSION);
});

test("a mistake in the config stops it before it connects", async () => {
  const edge = await startEdgeStandIn();
  const { code, stderr } = await spawnAgent(edge.url, { config: '[restart]\ndenny = ["db"]' }).exited;
  expect(code).toBe(78);
  expect(stderr).toMatch(
    /agent\.toml: unknown key restart\.denny: expected one of allow, deny, max_per_hour/,
  );
  expect(edge.frames).toEqual([]);
});

test("it takes the edge from its config, and never logs the token", async () => {
  const edge = await startEdgeStandIn();
  const config = `[edge]\nurl = "${edge.url}"\ntoken = "${AGENT_TOKEN}"`;
  const agent = spawnAgent("", { config, env: { DECKHAND_AGENT_TOKEN: "" } });
  await eventually(() => agent.logs.some(({ message }) => message === "connected to the edge"));
  expect(JSON.stringify(agent.logs)).not.toContain(AGENT_TOKEN);
});
