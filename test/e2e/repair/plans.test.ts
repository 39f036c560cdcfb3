import { expect, test } from "vitest";
import { HEALTH_CHECK, SERVE, composeProject, needing } from "../../support/compose.ts";
import { STAY_UP, docker, inspect } from "../../support/containers.ts";
import {
  CRASH,
  crashLabels,
  crashOnce,
  decide,
  laterRuns,
  story,
  useDeckhand,
} from "../../support/scenes.ts";

const deckhand = useDeckhand({
  agentToml: '[restart]\ndeny = ["*-billing-1"]',
  env: { DECKHAND_VERIFY_SECONDS: "2" },
});
const db = { script: `${SERVE}; ${STAY_UP}`, healthcheck: HEALTH_CHECK };
const onDb = { script: needing("db"), depends_on: { db: { condition: "service_healthy" } } };

/** Stops the database, alerts on the services in the order given, and waits for a plan of that many steps. */
async function withoutDb(services: Record<string, any>, steps = Object.keys(services).length + 1) {
  const stack = composeProject("plan");
  await stack.up({ db, ...services });
  await docker("stop", stack.nameOf("db"));
  for (const service of Object.keys(services)) {
    await docker("wait", stack.nameOf(service));
    await deckhand.alert(crashLabels(stack.nameOf(service)));
  }
  const lead = await deckhand.incidentOf(
    stack.nameOf("db"),
    ({ proposal, related }) =>
      proposal?.commands.length === steps && related.length === Object.keys(services).length,
  );
  return { ...stack, lead };
}

test("a failed step stops the plan, and a container that the host protects is left out of it", async () => {
  const api = { ...onDb, script: `[ -e /ran ] && { ${CRASH}; }; touch /ran; ${needing("db")}` };
  const web = { script: needing("db"), depends_on: ["api"] };
  const { lead, nameOf } = await withoutDb({ web, api, billing: onDb }, 3);
  expect(lead.proposal.commands).toEqual(
    ["db", "api", "web"].map((each) => `docker restart ${nameOf(each)}`),
  );
  expect(lead.proposal.warnings).toEqual([
    expect.stringContaining(`${nameOf("billing")} is left out, because`),
  ]);

  await decide(deckhand, lead);
  const failed = await deckhand.incidentOf(nameOf("db"), "failed");
  expect(failed.reason).toContain(
    `The plan stopped at ${nameOf("api")}, and did not restart ${nameOf("web")}.`,
  );
  expect((await deckhand.incidentOf(nameOf("api"), "failed")).diagnosis.evidence[0].text).toContain(
    "[FATAL]",
  );
  expect(failed.diagnosis.cause).toMatch(/is up again, but .*api-1 still fails: it crashed/);
  expect(await laterRuns(nameOf("web"))).toBe(1);
  expect(await laterRuns(nameOf("billing"))).toBe(1);
});

test("once a person has started the database, the plan drops it, and the old approval is void", async () => {
  const { lead, nameOf } = await withoutDb({ api: onDb });
  await docker("start", nameOf("db"));
  const { StartedAt } = (await inspect(nameOf("db"))).State;
  const rest = await deckhand.incidentOf(nameOf("db"), ({ proposal }) => proposal?.commands.length === 1);
  expect(rest.proposal.commands).toEqual([`docker restart ${nameOf("api")}`]);
  expect((await decide(deckhand, lead)).body.error.code).toBe("replaced");

  await decide(deckhand, rest);
  await deckhand.incidentOf(nameOf("db"), "resolved");
  expect(story(await deckhand.incidentOf(nameOf("api"), "resolved"))).toContain("held");
  expect((await inspect(nameOf("db"))).State.StartedAt).toBe(StartedAt);
});

test("a follower cannot be approved, and dismissing the cause dismisses it", async () => {
  const { lead, nameOf } = await withoutDb({ api: onDb });
  const follower = await deckhand.incidentOf(nameOf("api"), "watching");
  expect(follower).toMatchObject({ causedBy: lead.id, proposal: null, type: "dependency_failure" });
  expect((await decide(deckhand, { ...lead, id: follower.id })).status).toBe(409);
  await deckhand.api("POST", `/api/incidents/${lead.id}/close`, {});
  await deckhand.incidentOf(nameOf("api"), "closed");
});

test("a finished job is not blamed, and a restart that would strand a container says so", async () => {
  const { up, nameOf } = composeProject("plan");
  await up({
    migrate: { script: "true" },
    vpn: {
      script: crashOnce().replace("exit 1", "until [ -e /crash ]; do sleep 0.2; done; exit 1"),
      depends_on: ["migrate"],
    },
    client: { script: STAY_UP, network_mode: "service:vpn" },
  });
  await docker("exec", "-d", nameOf("vpn"), "touch", "/crash");
  await docker("wait", nameOf("vpn"));
  await deckhand.alert(crashLabels(nameOf("vpn")));
  const { proposal, causedBy } = await deckhand.incidentOf(nameOf("vpn"), "awaiting_approval");
  expect(causedBy).toBeNull();
  expect(proposal.warnings).toEqual([expect.stringContaining(`shares its network: ${nameOf("client")}`)]);
});
