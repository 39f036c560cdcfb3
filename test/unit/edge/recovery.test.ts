import { expect, test } from "vitest";
import { newIncidentAt } from "../../../edge/src/incidents/incident.ts";
import { followRecovery } from "../../../edge/src/incidents/recovery.ts";
import { firstSighting } from "../../../edge/src/incidents/sighting.ts";
import { inspected } from "../agent/inspected.ts";
import { HOST, simulatedEdge } from "./simulated-edge.ts";

const WINDOW_MS = 30_000;
const { state: crashed } = inspected();
const upFor = (uptimeMs: number) => ({ ...crashed, status: "running" as const, exitCode: 0, uptimeMs });

test.for([
  { cause: "down", windows: 9, ends: "watching" },
  { cause: "down", windows: 10, ends: "resolved" },
  { cause: "up", windows: 1, ends: "resolved" },
])(
  "with its cause $cause, a dependent that stays up for $windows windows is $ends",
  ({ cause, windows, ends }) => {
    const { services } = simulatedEdge({}, {}, () => {});
    const opened = (container: string, state: typeof crashed, causedBy?: string) => {
      const incident = {
        ...newIncidentAt({ host: HOST, container }, "Crashed", "high"),
        status: "watching" as const,
        seen: firstSighting(state, Date.now(), WINDOW_MS),
        causedBy,
      };
      services.incidents.add(incident);
      return incident;
    };
    const lead = opened("db", cause === "up" ? upFor(1000) : crashed);
    const dependent = opened("worker", crashed, lead.id);
    followRecovery(services, dependent, upFor(windows * WINDOW_MS), Date.now());
    expect(services.incidents.statusOf(dependent.id)).toBe(ends);
  },
);
