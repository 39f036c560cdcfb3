import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { docker, uniqueName } from "../../support/containers.ts";
import { startDeckhand } from "../../support/deckhand.ts";
import { CRASH, addHost, crashLabels, crashed, decide, proposed, useDeckhand } from "../../support/scenes.ts";

const CASES = join(import.meta.dirname, "../../cases/alerts");
const body = (file: string) => JSON.parse(readFileSync(join(CASES, file), "utf8"));
const deckhand = useDeckhand();
const send = (alerts: object, method = "POST") =>
  deckhand.api(method, "/api/alerts", alerts, deckhand.alertToken);
const listed = async (query: string) => (await deckhand.api("GET", `/api/incidents?${query}`)).body.incidents;

test("test buttons get a 2xx, open nothing, and show on the page", async () => {
  for (const pressed of [
    body("grafana-test.json"),
    { heartbeat: null, monitor: null, msg: "Kuma Testing" },
  ]) {
    expect(await send(pressed, "PUT")).toMatchObject({ status: 202, body: { message: "test received" } });
  }
  expect(await listed("")).toEqual([]);
  const signedIn = await fetch((await deckhand.api("POST", "/api/signin-links")).body.url, {
    redirect: "manual",
  });
  const page = await (
    await fetch(deckhand.url, { headers: { cookie: signedIn.headers.get("set-cookie")!.split(";")[0]! } })
  ).text();
  expect(page.match(/[\w ]+: test received/g)).toEqual([
    "Uptime Kuma: test received",
    "Grafana: test received",
  ]);
});

test("every sample body is taken", async () => {
  for (const file of readdirSync(CASES).filter((name) => name !== "expected.json"))
    expect([file, (await send(body(file))).status]).toEqual([file, 202]);
  expect((await listed("container=checkout"))[0]).toMatchObject({
    status: "unclaimed",
    reason: expect.stringContaining("kubernetes"),
  });
});

test("a cgroup id, a Compose service, a leading slash and Uptime Kuma all join the container's one incident", async () => {
  const project = uniqueName("shop");
  const compose = [
    `--label=com.docker.compose.project=${project}`,
    "--label=com.docker.compose.service=worker",
  ];
  const { name, id } = await crashed(CRASH, compose, `${project}-worker-1`);
  await deckhand.alert({ alertname: "ById", id: `/system.slice/docker-${id}.scope` });
  await deckhand.incidentOf(name, "awaiting_approval");
  await deckhand.alert({
    alertname: "ByService",
    container_label_com_docker_compose_project: project,
    container_label_com_docker_compose_service: "worker",
  });
  await deckhand.alert({ alertname: "BySlash", container: `/${name}` });
  await send({
    heartbeat: { status: 0 },
    monitor: { id: 1, name: "ByKuma", type: "docker", docker_container: name },
  });
  await deckhand.incidentOf(name, ({ alerts }) => alerts.length === 4);
  expect(await listed(`container=${name}`)).toHaveLength(1);
});

test("firing again after resolved, for the same episode, reopens nothing; a new episode does", async () => {
  const { name, incident } = await proposed(deckhand);
  await decide(deckhand, incident);
  await deckhand.incidentOf(name, "resolved");
  await deckhand.alert(crashLabels(name), { status: "resolved" });
  await docker("kill", name);
  await deckhand.alert(crashLabels(name));
  expect(await listed(`container=${name}`)).toHaveLength(1);
  await deckhand.alert(crashLabels(name), { startsAt: new Date().toISOString() });
  expect(await listed(`container=${name}`)).toHaveLength(2);
});

test("when two hosts have the container it asks, and `?host=` or a label settles it", async () => {
  const fleet = await startDeckhand();
  onTestFinished(async () => {
    await fleet.stop();
  });
  await addHost(fleet, "birch");
  const [unsaid, addressed, labelled] = [await crashed(), await crashed(), await crashed()];

  await fleet.alert(crashLabels(unsaid.name));
  const asking = await fleet.incidentOf(unsaid.name, "watching");
  expect(asking).toMatchObject({
    host: null,
    proposal: null,
    choices: [{ host: "birch" }, { host: "local" }],
  });
  await fleet.api("POST", `/api/incidents/${asking.id}/place`, { host: "birch" });
  expect((await fleet.incidentOf(unsaid.name, "awaiting_approval")).host).toBe("birch");

  await fleet.api(
    "POST",
    "/api/alerts?host=Birch",
    { alerts: [{ labels: crashLabels(addressed.name, { host: "local" }) }] },
    fleet.alertToken,
  );
  await fleet.alert(crashLabels(labelled.name, { instance: "birch.example.test:8080" }));
  for (const { name } of [addressed, labelled])
    expect((await fleet.incidentOf(name, "awaiting_approval")).host).toBe("birch");
});
