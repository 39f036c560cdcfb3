import { afterAll, expect, test } from "vitest";
import { HEALTH_CHECK, SERVE, composeProject, needing } from "../../support/compose.ts";
import { STAY_UP, docker, inspect, runContainer } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import {
  CRASH,
  FATAL_LINE,
  crashLabels,
  decide,
  laterRuns,
  story,
  useDeckhand,
} from "../../support/scenes.ts";
import { startTelegram } from "../../support/telegram-stand-in.ts";

const telegram = await startTelegram();
afterAll(() => telegram.close());
const deckhand = useDeckhand({
  agentToml: '[watch]\nallow = ["seen-*"]',
  env: { ...telegram.env, DECKHAND_VERIFY_SECONDS: "2", DECKHAND_GRACE_SECONDS: "5" },
});

const db = { script: `${SERVE}; ${STAY_UP}`, healthcheck: HEALTH_CHECK };
const onDb = { script: needing("db"), depends_on: { db: { condition: "service_healthy" } } };
const STACK = {
  db,
  api: onDb,
  worker: { ...onDb, restart: "always" },
  web: { script: needing("db"), depends_on: ["api"] },
};

const messagesAbout = (name: string) => telegram.messages.filter((text) => text.includes(name));
async function incidentsOf(prefix: string) {
  const { incidents } = (await deckhand.api("GET", "/api/incidents?limit=200")).body;
  return incidents.filter(({ container }: any) => container.startsWith(prefix));
}

/** Events come in order, so once a later crash is on record, all that came before it has been dealt with. */
async function untilCaughtUp() {
  await deckhand.incidentOf((await runContainer("seen-marker", CRASH)).name, "awaiting_approval");
}

test("the database stops: one notification, one approval, and a healthy stack", async () => {
  const { up, nameOf, project } = composeProject("seen");
  await up(STACK);
  await docker("stop", nameOf("db"));
  const lead = await deckhand.incidentOf(nameOf("db"), ({ proposal }) => proposal?.commands.length === 4);
  expect(lead.diagnosis).toMatchObject({
    cause: expect.stringContaining(`${nameOf("db")} is stopped`),
    restartHelps: "likely",
  });
  const order = lead.proposal.commands.map((command: string) => command.split("-").at(-2));
  expect(order[0]).toBe("db");
  expect(order.indexOf("api")).toBeLessThan(order.indexOf("web"));
  await eventually(() => messagesAbout(project).length > 0);

  expect((await decide(deckhand, lead)).status).toBe(200);
  await deckhand.incidentOf(nameOf("db"), "resolved");
  for (const service of Object.keys(STACK)) {
    await deckhand.incidentOf(nameOf(service), "resolved");
    expect((await inspect(nameOf(service))).State.Status).toBe("running");
  }
  expect(await laterRuns(nameOf("api"))).toBe(2);
  expect(await incidentsOf(project)).toHaveLength(4);
  expect(messagesAbout(project)).toHaveLength(1);
});

test("a redeploy with a variable removed names it, and the diagnosis outlives the container", async () => {
  const { up, nameOf } = composeProject("seen");
  const script = `[ -n "$MAIL_KEY" ] || { ${CRASH}; }; ${STAY_UP}`;
  await up({ app: { script, environment: { MAIL_KEY: "dummy-mail-value", MODE: "live" } } });
  await untilCaughtUp();
  await up({ app: { script, environment: { MODE: "live" } } });
  const incident = await deckhand.incidentOf(nameOf("app"), "awaiting_approval");
  expect(incident.diagnosis.cause).toContain("after the variable MAIL_KEY was removed");
  expect(incident.change.lines).toEqual(["The variable MAIL_KEY was removed."]);
  expect(JSON.stringify(incident)).not.toContain("dummy-mail-value");

  await up({ app: { script, environment: { MAIL_KEY: "dummy-mail-value", MODE: "live" } } });
  const resolved = await deckhand.incidentOf(nameOf("app"), "resolved");
  expect(resolved).toMatchObject({
    id: incident.id,
    diagnosis: { evidence: expect.arrayContaining([{ source: "logs", text: FATAL_LINE }]) },
  });
});

test("compose down and up give nothing", async () => {
  const { up, down, project } = composeProject("seen");
  await up(STACK);
  await down();
  await up(STACK);
  await untilCaughtUp();
  expect(await incidentsOf(project)).toEqual([]);
});

test("a late alert joins the recorded incident, and the same fault soon after is its relapse", async () => {
  const { name } = await runContainer(
    "seen-app",
    `[ -e /ran ] && until rm /crash 2>&-; do sleep 0.2; done; touch /ran; ${CRASH}`,
  );
  const first = await deckhand.incidentOf(name, "awaiting_approval");
  const startsAt = new Date().toISOString();
  await deckhand.alert(crashLabels(name), { startsAt });
  await decide(
    deckhand,
    await deckhand.incidentOf(name, ({ alerts, proposal }) => alerts.length === 1 && proposal),
  );
  await deckhand.incidentOf(name, "resolved");
  await deckhand.alert(crashLabels(name, { alertname: "ContainerGone" }), { startsAt });
  expect(await deckhand.incidentOf(name, ({ alerts }) => alerts.length === 2)).toMatchObject({
    id: first.id,
    status: "resolved",
  });

  await docker("exec", "-d", name, "touch", "/crash");
  const second = await deckhand.incidentOf(name, "awaiting_approval");
  expect(second).toMatchObject({ relapseOf: first.id, diagnosis: { restartHelps: "unlikely" } });
  expect(second.diagnosis.similar[0]).toMatchObject({ id: first.id, outcome: "Restarted; it did not hold." });
  expect(story((await deckhand.api("GET", `/api/incidents/${first.id}`)).body)).toContain("It did not hold");
});

test("a crash loop is one incident and one message", async () => {
  const { name } = await runContainer("seen-loop", CRASH, ["--restart=always"]);
  await eventually(async () => (await inspect(name)).RestartCount >= 6 && messagesAbout(name).length > 0);
  await deckhand.incidentOf(name, ({ type }) => type === "restart_loop");
  expect(await incidentsOf(name)).toHaveLength(1);
  expect(messagesAbout(name)).toHaveLength(1);
  await docker("rm", "--force", name);
  await deckhand.incidentOf(name, "closed");
});
