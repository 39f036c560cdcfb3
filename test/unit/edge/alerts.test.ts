import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claimAlert } from "../../../edge/src/alerts/claim.ts";
import { readHostHint } from "../../../edge/src/alerts/host-hint.ts";
import { readAlerts } from "../../../edge/src/alerts/senders.ts";
import { targetLabel } from "../../../edge/src/alerts/target.ts";
import { chooseHolder } from "../../../edge/src/incidents/locate.ts";

const read = (file: string) =>
  JSON.parse(readFileSync(join(import.meta.dirname, "../../cases/alerts", file), "utf8"));
const claim = (labels: object) => claimAlert(readAlerts({ alerts: [{ labels }] }, null)[0]!);

test.each(Object.entries<any>(read("expected.json")))("%s reads as expected", (file, expected) => {
  const alerts = readAlerts(read(file), null);
  const claims = alerts.map(claimAlert);
  expect([...new Set(claims.map(({ runtime }) => runtime))]).toEqual([expected.runtime]);
  const statuses = [...new Set(alerts.map(({ firing }) => (firing ? "firing" : "resolved")))];
  expect(statuses.length > 1 ? "mixed" : statuses[0]).toBe(expected.status);

  const hosts = alerts.map((alert) => readHostHint(alert)?.name ?? null);
  if ("host" in expected || "hosts" in expected) expect(hosts).toEqual(expected.hosts ?? [expected.host]);

  const targets = claims.flatMap(({ target }) => target ?? []);
  if (!expected.needsLookup) return expect(targets.map(targetLabel)).toEqual(expected.containers);
  const value = [
    container("ledger-api-1", "ledger", "api"),
    container("ledger-worker-1", "ledger", "worker"),
    container("worker", "other", "other"),
  ];
  const location = chooseHolder(targets[0]!, null, [
    { host: expected.host, containers: { ok: true, value } },
  ]);
  expect(location).toEqual({
    is: "found",
    place: { host: expected.host, container: expected.containers[0] },
  });
});

test.each([
  [{ name: "a", source_type: "DataBase", container_runtime: "docker" }, "database"],
  [{ name: "postgres/a", container_runtime: "Docker" }, "docker"],
  [{ name: "a", container_runtime: "PODMAN" }, "podman"],
  [{ name: "a", container_runtime: "containerd" }, "containerd"],
  [{ name: "MySQL/a" }, "database"],
  [{ name: "postgres" }, "docker"],
  [{ alertname: "a" }, "none"],
  [{ container: "a", pod: "a-1", namespace: "b" }, "kubernetes"],
  [{ name: "orders", job: "postgres-exporter" }, "database"],
])("%j belongs to %s", (labels, runtime) => {
  const claimed = claim(labels);
  expect(claimed.runtime).toBe(runtime);
  expect(claimed.reason === null).toBe(runtime === "docker");
});

test("a container is placed on the one host that has it, and never on a guess", () => {
  const target = { name: "web", id: null, compose: null };
  const has = (host: string, ...names: string[]) => ({
    host,
    containers: { ok: true as const, value: names.map((name) => container(name, "p", "s")) },
  });
  const silent = {
    host: "elm",
    containers: { ok: false as const, kind: "offline" as const, reason: "it is offline" },
  };
  expect(chooseHolder(target, null, [has("ash", "web2"), has("fir", "web")])).toEqual({
    is: "found",
    place: { host: "fir", container: "web" },
  });
  expect(chooseHolder(target, null, [has("ash", "web"), has("fir", "web")]).is).toBe("unclear");
  expect(chooseHolder(target, null, [has("ash", "web"), silent]).is).toBe("unclear");
  expect(chooseHolder(target, { name: "oak", firm: true }, [has("ash", "web")]).is).toBe("unclear");
  expect(chooseHolder(target, null, [has("ash"), silent])).toMatchObject({ why: { kind: "offline" } });
  expect(chooseHolder(target, null, [has("ash")])).toMatchObject({ why: { kind: "absent" } });
});

function container(name: string, project: string, service: string) {
  return {
    name,
    id: "0123456789ab",
    state: "exited",
    status: "Exited",
    image: "image",
    compose: { project, service, oneOff: false },
  };
}
