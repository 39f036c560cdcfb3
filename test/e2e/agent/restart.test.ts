import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type AgentOptions, connectAgent, startEdgeStandIn } from "../../support/agent-harness.ts";
import { STAY_UP, docker, inspect, runContainer } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { startFaultyDocker } from "../../support/faulty-docker.ts";

const DONE = { ok: true, value: null };
const IGNORE_STOP = "trap '' TERM; while :; do sleep 1; done";

/** Counts the restarts that reach the engine. */
async function watchedAgent(options: AgentOptions = {}) {
  const proxy = await startFaultyDocker();
  onTestFinished(proxy.close);
  const edge = await startEdgeStandIn();
  const settings = { ...options, edge, env: { DOCKER_HOST: proxy.host } };
  const { agent } = await connectAgent(settings);
  return {
    edge,
    agent,
    proxy,
    restarts: () => proxy.requests.filter((request) => request.includes("/restart")).length,
    async killAndStartAgain() {
      agent.process.kill("SIGKILL");
      await agent.exited;
      await connectAgent({ ...settings, state: agent.state });
    },
  };
}

test("one id restarts once, however often it comes, and the hourly limit outlives the agent", async () => {
  const [host, container] = await Promise.all([
    watchedAgent({ config: "[restart]\nmax_per_hour = 1" }),
    runContainer("once", STAY_UP),
  ]);
  const before = (await inspect(container.name)).State.StartedAt;

  const outcomes = await Promise.all(
    Array.from({ length: 20 }, () => host.edge.restart(container, { id: "same" })),
  );
  expect(outcomes).toEqual(Array.from({ length: 20 }, () => DONE));
  expect((await inspect(container.name)).State.StartedAt).not.toBe(before);

  await host.killAndStartAgain();
  expect(await host.edge.restart(container, { id: "same" })).toEqual(DONE);
  const refused = await host.edge.restart(container);
  expect(refused).toMatchObject({ kind: "refused", reason: expect.stringContaining("max_per_hour = 1") });
  expect((await host.edge.ask("docker_inspect", { container: container.name })).value.restartRefusal).toBe(
    refused.reason,
  );
  expect(host.restarts()).toBe(1);
});

test("a restart that takes 12 s succeeds, across a broken connection, while reads go on", async () => {
  const [{ edge, restarts }, container] = await Promise.all([
    watchedAgent(),
    runContainer("slow", IGNORE_STOP, ["--stop-timeout", "12"]),
  ]);

  void edge.restart(container, { id: "slow" });
  await eventually(restarts);
  await edge.drop();
  expect(await edge.ask("docker_ps")).toMatchObject({ ok: true });
  expect(await edge.restart(container, { id: "slow" })).toEqual(DONE);
  expect(restarts()).toBe(1);
});

test("an agent killed in mid-restart answers unknown, and does not run it again", async () => {
  const [host, container] = await Promise.all([
    watchedAgent(),
    runContainer("cut-short", IGNORE_STOP, ["--stop-timeout", "60"]),
  ]);

  void host.edge.restart(container, { id: "cut" });
  await eventually(host.restarts);
  await host.edge.drop();
  await host.killAndStartAgain();
  expect(await host.edge.restart(container, { id: "cut" })).toMatchObject({ kind: "unknown" });
  expect(host.restarts()).toBe(1);
  // Lets the daemon finish, so that it starts nothing after the test has cleaned up.
  await docker("kill", container.name).catch(() => {});
});

test("the host refuses what its policy denies, its own containers, and a recreated one", async () => {
  const [{ edge, restarts }, denied, own, replaced] = await Promise.all([
    watchedAgent({ config: '[restart]\ndeny = ["db-*"]' }),
    runContainer("db", "true"),
    runContainer("gateway", "true", ["--label", "deckhand.role=gateway"]),
    runContainer("web", "true"),
  ]);
  await docker("rm", "-f", replaced.name);
  expect(await edge.restart(replaced)).toMatchObject({ kind: "absent" });
  await runContainer("web", "true", [], replaced.name);

  const refusal = (words: string) => ({ kind: "refused", reason: expect.stringContaining(words) });
  expect(await edge.restart(denied)).toMatchObject(refusal("deny list"));
  expect(await edge.restart({ name: denied.id, id: denied.id })).toMatchObject(refusal("deny list"));
  expect(await edge.restart(own)).toMatchObject(refusal("Deckhand's own"));
  expect(await edge.restart(replaced)).toMatchObject(refusal("recreated"));
  expect(restarts()).toBe(0);
});

test("nothing runs past the edge's deadline, without a journal, or on a container that came back", async () => {
  const [{ edge, agent, restarts }, container] = await Promise.all([
    watchedAgent(),
    runContainer("held", STAY_UP),
  ]);
  edge.behaviour.clockAheadMs = 3_600_000;
  await edge.drop();

  expect(await edge.restart(container, { deadline: Date.now() + 600_000 })).toMatchObject({
    kind: "expired",
  });
  expect(await edge.restart(container, { unlessUp: { forMs: 0, troubledRun: null } })).toMatchObject({
    kind: "recovered",
  });
  const obstacle = join(agent.state, "journal.json.new");
  mkdirSync(obstacle);
  expect(await edge.restart(container)).toMatchObject({
    kind: "refused",
    reason: expect.stringContaining("journal"),
  });
  expect(restarts()).toBe(0);

  rmdirSync(obstacle);
  const troubledRun = (await edge.ask("docker_inspect", { container: container.name })).value.startedAt;
  expect(await edge.restart(container, { unlessUp: { forMs: 0, troubledRun } })).toEqual(DONE);
});
