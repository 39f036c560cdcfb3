import { createHash } from "node:crypto";
import { stepName } from "@deckhand/shared/tasks";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../support/agent-harness.ts";
import { docker, inspect, uniqueName } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { startFaultyDocker } from "../../support/faulty-docker.ts";
import { dockerShim, failWith } from "../../support/sandbox-docker-shim.ts";
import {
  beginStep,
  faultOf,
  newTask,
  remainsOf,
  resultsOf,
  runStep,
  sendStep,
} from "../../support/sandbox-steps.ts";
import { HOLD, plainHost, release } from "./plain-host.ts";

const profile = (name: string, settings: string, image = process.env.TEST_IMAGE) =>
  `[profiles.${name}]\nimage = "${image}"\n${settings}\n`;
const ISOLATED = profile("isolated", 'command = ["true"]');

test("the prompt arrives exactly on standard input, and the output comes back", async () => {
  const { edge } = await plainHost(
    profile("sum", 'isolated = false\ncommand = ["sha256sum"]') +
      profile("cat", 'isolated = false\ncommand = ["cat"]'),
  );
  for (const prompt of ["", `--rm $(reboot) \`id\` '"\\\r\n\0${"né 🚢\n".repeat(24_000)}`]) {
    const { output } = await runStep(edge, newTask("sum").work(prompt));
    expect(output).toBe(`${createHash("sha256").update(prompt).digest("hex")}  -`);
  }
  const longLine = `x${"語".repeat(20_000)}`;
  expect(await runStep(edge, newTask("cat").work(longLine))).toMatchObject({
    ending: "done",
    reason: null,
    output: longLine,
  });
});

test("a task is confined, and incidents cannot restart it", async () => {
  const { edge } = await plainHost('memory = "64 MB"\ncpus = 0.5\npids = 50');
  const step = newTask().work(`id -u; grep -E 'CapBnd|NoNewPrivs' /proc/self/status; touch a ~/b && ${HOLD}`);
  await beginStep(edge, step, "began");
  const { Id, HostConfig, Mounts } = await inspect(stepName(step));
  expect(HostConfig).toMatchObject({ Memory: 2 ** 26, MemorySwap: 2 ** 26, CpuQuota: 50_000, PidsLimit: 50 });
  expect(Mounts.map(({ Type }: any) => Type)).toEqual(["volume", "volume"]);
  expect(await edge.restart({ name: stepName(step), id: Id })).toMatchObject({ kind: "refused" });
  await release(stepName(step));
  expect((await runStep(edge, step)).output).toMatch(/^1000\nCapBnd:\s0{16}\nNoNewPrivs:\s1\nbegan$/);
});

test("a command's failure has its reason and its redacted output", async () => {
  const { edge } = await plainHost('memory = "32m"\nenv = { SHOP_TOKEN = "dummy-own-value" }');
  const run = (script: string) => runStep(edge, newTask().work(script));
  expect(await run("echo with $SHOP_TOKEN >&2; exit 3")).toMatchObject({
    ending: "failed",
    reason: "the command failed (exit code 3)",
    output: "with [redacted]",
  });
  expect(await run("exit 255")).toMatchObject({
    ending: "failed",
    reason: "the command failed (exit code 255)",
  });
  expect((await run("tail /dev/zero")).reason).toMatch(/ran out of memory \(the limit is 32 MB\)/);
  expect((await runStep(edge, newTask("constructor").work(""))).reason).toBe(
    "this host has no profile named constructor",
  );
  expect((await runStep(edge, newTask("default", "acme/shop").work(""))).reason).toMatch(
    /does not list the repository/,
  );
});

test("with no Docker CLI a task fails as docker unavailable", async () => {
  const { edge } = await plainHost(ISOLATED, { PATH: scratchFolder() });
  for (const name of ["default", "isolated"]) {
    expect(await runStep(edge, newTask(name).work("true"))).toMatchObject({
      ending: "failed",
      reason: expect.stringMatching(/^docker unavailable: /),
    });
    expect(faultOf(edge, name)).toMatch(/^docker unavailable: /);
  }
});

test("on a hung or dead daemon the reason names the check and never says absent, and the next task runs", async () => {
  const proxy = await startFaultyDocker();
  onTestFinished(proxy.close);
  const { edge } = await plainHost(ISOLATED, { DOCKER_HOST: proxy.host });
  const reasons = () =>
    Promise.all(
      ["default", "isolated"].map(async (name) => (await runStep(edge, newTask(name).work("true"))).reason),
    );

  await proxy.freeze();
  expect(await reasons()).toEqual([
    'cannot determine container state for adoption: the Docker daemon did not answer "docker container inspect" in 10 s',
    expect.stringMatching(/^refusing to run.*\(docker check failed\).*"docker network inspect" in 10 s$/),
  ]);
  const faults = () => [faultOf(edge), faultOf(edge, "isolated")];
  expect(faults()).toEqual([expect.stringContaining("in 10 s"), expect.stringContaining("in 10 s")]);
  await proxy.cut();
  const whenDead = await reasons();
  expect(whenDead).toEqual([
    expect.stringMatching(/^cannot determine container state for adoption: .*unreachable/),
    expect.stringContaining("(docker check failed)"),
  ]);
  expect(whenDead.join()).not.toContain("absent");
  expect(faults()).toEqual(whenDead);
  await proxy.mend();
  await eventually(() => faults().every((fault) => fault === null));
  expect(await runStep(edge, newTask().work("echo well"))).toMatchObject({ ending: "done", output: "well" });
});

test("an isolated profile refuses to run before `sandbox up`, and makes no network itself", async () => {
  const shim = dockerShim();
  const { edge } = await plainHost(`${ISOLATED}[profiles.claude]\nrepositories = ["acme/*"]`, shim.env);
  for (const task of [newTask("isolated"), newTask("claude"), newTask("claude", "acme/shop")])
    expect((await runStep(edge, task.work("true"))).reason).toMatch(/^refusing to run.*\(network absent\)/);
  expect(shim.count("create") + shim.count("network create")).toBe(0);
  const types = edge.frames.map(({ type }) => type);
  expect(types.indexOf("offer")).toBe(types.indexOf("step_result") - 1);
  expect([faultOf(edge, "isolated"), faultOf(edge)]).toEqual([
    expect.stringContaining("(network absent)"),
    null,
  ]);
});

test("any other answer to the inspect launches nothing", async () => {
  const shim = dockerShim();
  const { edge } = await plainHost("", shim.env);
  for (const rule of [
    failWith("Error response from daemon: open layer: no such file or directory"),
    "echo '[]'; exit",
  ]) {
    shim.set({ "container inspect": rule });
    expect((await runStep(edge, newTask().work("true"))).reason).toMatch(
      /^cannot determine container state for adoption: /,
    );
  }
  expect(shim.count("create")).toBe(0);
});

test("a missing image is a fault until it is there", async () => {
  const image = uniqueName("deckhand-late");
  const { edge } = await plainHost(profile("late", 'isolated = false\ncommand = ["true"]', image));
  expect((await runStep(edge, newTask("late").work(""))).reason).toContain(
    `the image ${image} is not on this host`,
  );
  expect(faultOf(edge, "late")).toContain(image);
  await docker("tag", process.env.TEST_IMAGE!, image);
  onTestFinished(async () => {
    await docker("rmi", "--force", image);
  });
  await eventually(() => faultOf(edge, "late") === null);
});

test("over the time limit it is killed and removed, and its output and workspace are kept", async () => {
  const { edge } = await plainHost('time_limit = "5s"');
  const task = newTask();
  const step = task.work("echo half >work; echo so far; sleep 600");
  expect(await runStep(edge, step)).toMatchObject({
    ending: "failed",
    reason: "time limit 5s exceeded",
    output: "so far",
  });
  expect(await remainsOf(task.id)).not.toContain(stepName(step));
  expect((await runStep(edge, task.work("cat work"))).output).toBe("half");
});

test("a kill and a removal that fail are swallowed, and the leftover goes after the acknowledgement", async () => {
  const shim = dockerShim();
  shim.set({
    kill: failWith("Error response from daemon: stuck"),
    rm: failWith("Error response from daemon: busy"),
  });
  const { edge } = await plainHost('time_limit = "2s"', shim.env);
  const task = newTask();
  expect((await runStep(edge, task.work("sleep 600"))).reason).toBe("time limit 2s exceeded");
  edge.send({ type: "keep", steps: [], workspaces: [] });
  await eventually(() => shim.count("rm") >= 2);
  shim.set({});
  await eventually(async () => (await remainsOf(task.id)).length === 0);
});

test("keep cancels a step and spares what it names, and another agent's tasks", async () => {
  const [{ edge }, other] = await Promise.all([plainHost(), plainHost()]);
  const [cancelled, kept, foreign] = [newTask().work(HOLD), newTask().work(HOLD), newTask().work(HOLD)];
  await Promise.all([
    beginStep(edge, cancelled, "began"),
    beginStep(edge, kept, "began"),
    beginStep(other.edge, foreign, "began"),
  ]);
  edge.send({ type: "keep", steps: [stepName(kept)], workspaces: [] });
  await eventually(async () => (await remainsOf(cancelled.task)).length === 0);
  expect((await runStep(edge, foreign)).reason).toContain("belongs to another agent");
  await Promise.all([release(stepName(kept)), release(stepName(foreign))]);
  expect([(await runStep(edge, kept)).ending, (await runStep(other.edge, foreign)).ending]).toEqual([
    "done",
    "done",
  ]);
  expect(resultsOf(edge, cancelled)).toEqual([]);
});

test("a step beyond the host's capacity waits for a place", async () => {
  const { edge, agent } = await plainHost("[sandbox]\ncapacity = 1");
  const [first, second] = [newTask().work(HOLD), newTask().work("true")];
  sendStep(edge, first);
  sendStep(edge, second);
  await beginStep(edge, first, "began");
  await release(stepName(first));
  await runStep(edge, second);
  const events = () => agent.logs.filter(({ step }) => step).map(({ message }) => message);
  await eventually(() => events().length === 4);
  expect(events()).toEqual(["a step began", "a step ended", "a step began", "a step ended"]);
});
