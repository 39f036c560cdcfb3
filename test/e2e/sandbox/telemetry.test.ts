import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connectAgent } from "../../support/agent-harness.ts";
import { COLLECTOR_TOKEN } from "../../support/collector.ts";
import { docker, uniqueName } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { latestOffer, newTask, runStep } from "../../support/sandbox-steps.ts";
import { IMAGES, SCENE_START_MS, type Sandbox, TELEMETRY_TOML, startSandbox } from "../../support/sandbox.ts";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({
    toml: `[profiles.default]\nimage = "${IMAGES.task}"\ncommand = ["env"]\n${TELEMETRY_TOML}`,
  });
}, SCENE_START_MS);
afterAll(() => sandbox?.stop());

async function host(moreTelemetry = "") {
  const { edge, agent } = await connectAgent({
    ...sandbox.agent,
    config: sandbox.agent.config + moreTelemetry,
  });
  return {
    becomes: (state: string) =>
      eventually(() => latestOffer(edge).telemetry.state === state && latestOffer(edge).telemetry),
    hasLogged: (words: string) => eventually(() => agent.logs.some(({ message }) => message.includes(words))),
    expectTask: async (withTelemetry: boolean, why = "") => {
      const { ending, output, notes } = await runStep(edge, newTask().work(""));
      expect([ending, /OTEL_|ENABLE_TELEMETRY/.test(output)]).toEqual(["done", withTelemetry]);
      expect(output).not.toContain(COLLECTOR_TOKEN);
      expect(notes).toEqual(
        withTelemetry ? [] : [expect.stringMatching(`^It ran without telemetry.*${why}`)],
      );
    },
  };
}

test("when agent and proxy restart together and the first probe loses the race, it heals with no restart", async () => {
  const gateway = await sandbox.nameOf("gateway");
  await docker("stop", gateway);
  const { becomes, hasLogged, expectTask } = await host();
  await hasLogged("telemetry is broken");
  await docker("start", gateway);
  // No task has run, so only the agent's own probes can have found it.
  await becomes("healthy");
  await hasLogged("from broken to healthy");
  await expectTask(true);
});

test("each launch checks again, and a collector that stays away becomes overdue", async () => {
  const { becomes, expectTask } = await host('alert_after = "3s"');
  await becomes("healthy");
  sandbox.collector.isUp = false;
  onTestFinished(() => void (sandbox.collector.isUp = true));
  await expectTask(false, "the collector could not be reached");
  expect((await becomes("overdue")).reason).toContain("the collector could not be reached");
  sandbox.collector.isUp = true;
  await expectTask(true);
  await becomes("healthy");
});

test("without the telemetry network a task runs and says so, and the gateway joins it once it is made", async () => {
  const network = uniqueName("deckhand-monitoring");
  const { becomes, expectTask } = await host(`network = "${network}"\nalert_after = "1s"`);
  await expectTask(false, "\\(network absent\\)");
  await becomes("overdue");
  await docker("network", "create", "--internal", network);
  onTestFinished(async () => {
    await docker("network", "disconnect", network, await sandbox.nameOf("gateway"));
    await docker("network", "rm", network);
  });
  await becomes("healthy");
  await expectTask(true);
});

test("the doctor tries the sandbox and the collector, and says how to mend them", async () => {
  const doctor = async () => {
    const { checks } = JSON.parse((await sandbox.agentCli(["doctor", "--json"])).stdout);
    return Object.fromEntries(checks.map((check: any) => [check.name, check]));
  };
  const ok = { status: "ok" };
  expect(await doctor()).toMatchObject({ sandbox: ok, "profile default": ok, telemetry: ok });
  await docker("rm", "--force", await sandbox.nameOf("gateway"));
  expect(await doctor()).toMatchObject({
    sandbox: { status: "failed", fix: expect.stringContaining("sandbox up") },
    telemetry: { status: "failed", detail: expect.stringMatching(/^the gateway could not be asked/) },
  });
});
