import { expect, test } from "vitest";
import { approve, investigateAgain } from "../../../edge/src/incidents/decide.ts";
import { type Incident, newIncidentAt } from "../../../edge/src/incidents/incident.ts";
import { withPlan } from "../../../edge/src/incidents/plan.ts";
import { newProposal } from "../../../edge/src/incidents/proposal.ts";
import { followRecovery } from "../../../edge/src/incidents/recovery.ts";
import { pendingStep } from "../../../edge/src/incidents/restart-steps.ts";
import { firstSighting } from "../../../edge/src/incidents/sighting.ts";
import { inspected } from "../agent/inspected.ts";
import { HOST, simulatedEdge } from "./simulated-edge.ts";

const WINDOW_MS = 30_000;
const crashed = { ...inspected().state, restartRefusal: null };
const upFor = (uptimeMs: number) => ({ ...crashed, status: "running" as const, exitCode: 0, uptimeMs });

/** A database's incident, which proposes to restart it and then the worker that it brought down. */
function scene(database = crashed) {
  const { services } = simulatedEdge({}, {}, () => {});
  const opened = (name: string, state: typeof crashed, causedBy?: string) => {
    const incident = {
      ...newIncidentAt({ host: HOST, container: name }, "Crashed", "high"),
      status: "watching" as const,
      seen: firstSighting(state, Date.now(), WINDOW_MS),
      proposal: newProposal("app_crash", { ...state, name }, Date.now() + WINDOW_MS),
      causedBy,
    };
    services.incidents.add(incident);
    return incident;
  };
  const alone = opened("db", database);
  const worker = opened("worker", crashed, alone.id);
  const proposal = withPlan(services, alone, alone.proposal);
  const lead = services.incidents.update(alone, { status: "awaiting_approval", proposal });
  return { services, lead, worker, proposal };
}

test.for([
  { cause: "down", windows: 9, ends: "watching" },
  { cause: "down", windows: 10, ends: "resolved" },
  { cause: "up", windows: 1, ends: "resolved" },
])("with its cause $cause, a dependent that stays up for $windows windows is $ends", (each) => {
  const { services, worker } = scene(each.cause === "up" ? upFor(1000) : crashed);
  followRecovery(services, worker, upFor(each.windows * WINDOW_MS), Date.now());
  expect(services.incidents.statusOf(worker.id)).toBe(each.ends);
});

test.for<Partial<Incident>>([
  { status: "investigating" },
  { status: "awaiting_approval", causedBy: undefined },
  { status: "resolved" },
])("a plan passes over a dependent that is $status", (change) => {
  const { services, lead, worker } = scene();
  expect(pendingStep(services, lead, 1)).toBe(1);
  services.incidents.update(worker, change);
  expect(pendingStep(services, lead, 1)).toBeUndefined();
});

test("a dependent cannot get a proposal of its own while the plan is under way", () => {
  const { services, lead, worker, proposal } = scene();
  approve(services, lead.id, "on-call", { proposalId: proposal.id });
  expect(() => investigateAgain(services, worker.id, "on-call")).toThrow("The plan for db is under way");
});
