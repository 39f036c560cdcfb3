import { type Action, commandText } from "@deckhand/shared/actions";
import type { ContainerState } from "@deckhand/shared/container";
import type { IncidentType } from "../diagnosis/diagnosis.ts";
import { newId } from "../storage/ids.ts";

export const ACTION_FOR: Record<IncidentType, Action> = {
  app_crash: "restart",
  oom: "restart",
  restart_loop: "restart",
  dependency_failure: "restart",
  config_error: "restart",
  memory_pressure: "logs",
  cpu_throttling: "logs",
  network_error: "logs",
  disk_pressure: "logs",
  unknown: "logs",
};

/** One restart of a plan. */
export interface PlanStep {
  /** The incident of that container. */
  incident: string;
  container: string;
  containerId: string;
  stopTimeoutSeconds: number;
}

export interface Proposal {
  id: string;
  action: Action;
  container: string;
  /** An approval is good for this container alone, not for another that takes its name. */
  containerId: string;
  stopTimeoutSeconds: number;
  /** Why the host would refuse a restart. */
  restartRefusal: string | null;
  /** Where one approval covers other containers too: every restart, in order. */
  plan?: PlanStep[];
  /** What a person should know before approving a restart. */
  warnings?: string[];
  expiresAt: number;
  decision: { by: string; at: number; action: Action | "reject" } | null;
}

export function newProposal(type: IncidentType, state: ContainerState, expiresAt: number): Proposal {
  return {
    id: newId(),
    action: ACTION_FOR[type],
    container: state.name,
    containerId: state.id,
    stopTimeoutSeconds: state.stopTimeoutSeconds,
    restartRefusal: state.restartRefusal,
    expiresAt,
    decision: null,
  };
}

/** What approving `action` runs, in order. */
export function commandsOf(proposal: Proposal, action = proposal.action): string[] {
  const steps = action === "restart" && proposal.plan ? proposal.plan : [proposal];
  return steps.map(({ container }) => commandText(action, container));
}
