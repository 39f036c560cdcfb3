import { afterAll, expect, test } from "vitest";
import { uniqueName } from "../../support/containers.ts";
import { startFaultyDocker } from "../../support/faulty-docker.ts";
import { startLokiStandIn } from "../../support/loki-stand-in.ts";
import { crashLabels, useDeckhand } from "../../support/scenes.ts";

const loki = await startLokiStandIn({ tenant: "ours" });
const engine = await startFaultyDocker();
const deckhand = useDeckhand({
  env: { DOCKER_HOST: engine.host },
  agentToml: `[loki]\nurl = "${loki.url}"\ntenant = "ours"\nlabel = "container_name"\n`,
});
afterAll(() => Promise.all([loki.close(), engine.close()]));

const UNSETTLED = { instance: "192.0.2.9:8080" };

test.each([
  ["the container gone", {}],
  ["the container gone from an unknown host", UNSETTLED],
  ["Docker down", {}],
  ["Docker down on an unknown host", UNSETTLED],
])("with %s, diagnosis goes on from Loki's lines", async (trouble, labels) => {
  if (trouble === "Docker down") await engine.cut();
  const name = uniqueName("gone");
  const text = "FATAL: could not write to file pg_wal/xlogtemp.31: No space left on device";
  loki.push({ container_name: `/${name}` }, [{ at: Date.now() - 5000, text }]);
  await deckhand.alert(crashLabels(name, labels));
  const incident = await deckhand.incidentOf(name, "watching");
  expect(incident).toMatchObject({ type: "disk_pressure", proposal: null });
  expect(incident.diagnosis.evidence[0]).toEqual({ source: "loki", text });
});
