import { type Action, commandText } from "@deckhand/shared/actions";
import { Refusal } from "../api/refusal.ts";
import { sendCommand } from "../hosts/ledger.ts";
import type { Services } from "../objects/services.ts";
import { type Incident, type Place, isAtRest, placedAt } from "./incident.ts";
import type { Proposal } from "./proposal.ts";

// What a person can do to an incident. Nothing here awaits, so of many clicks at once exactly one wins.

/** How long an approved restart may wait for its host. After that, the person may no longer want it. */
const COMMAND_LIFETIME_MS = 2 * 60_000;

export interface Decision {
  proposalId: string;
  action?: Action;
  reason?: string;
}

export function findIncident({ incidents }: Services, id: string): Incident {
  const incident = incidents.get(id);
  if (!incident) throw new Refusal(404, "not_found", "There is no such incident.");
  return incident;
}

export function approve(services: Services, id: string, by: string, decision: Decision): void {
  const { incidents, ledger, jobs, link, settings, db } = services;
  const { incident, proposal, host } = findUndecided(services, id, decision.proposalId);
  const action = decision.action ?? proposal.action;
  const { container, containerId } = proposal;
  const command = commandText(action, container);
  const unlessUp = { forMs: settings.verifyMs, troubledRun: incident.seen?.run ?? null };
  const now = Date.now();

  const commandId = db.transaction(() => {
    const stored =
      action === "restart"
        ? ledger.add({
            host,
            job: { kind: "incident", subject: incident.id },
            command: { action, container, containerId, unlessUp },
            deadline: now + COMMAND_LIFETIME_MS,
          })
        : null;
    incidents.note(incident.id, "approved", `Approved by ${by}: ${command}${because(decision.reason)}`);
    incidents.update(incident, {
      status: "executing",
      reason: link.isOnline(host)
        ? `Running ${command}.`
        : `Waiting for the agent on ${host}, which is offline.`,
      proposal: { ...proposal, decision: { by, at: now, action } },
      commandId: stored,
      verification: null,
    });
    jobs.schedule("incident", incident.id);
    return stored;
  });
  const entry = commandId === null ? undefined : ledger.get(commandId);
  if (entry) sendCommand(services, entry);
}

export function reject(services: Services, id: string, by: string, decision: Decision): void {
  const { incident, proposal } = findUndecided(services, id, decision.proposalId);
  const decided: Proposal = { ...proposal, decision: { by, at: Date.now(), action: "reject" } };
  services.incidents.move(incident, "rejected", `Rejected by ${by}${because(decision.reason) || "."}`, {
    proposal: decided,
  });
  services.jobs.schedule("incident", incident.id);
}

/** Starts a fresh investigation, in `place` when the person is answering which container is meant. */
export function investigateAgain(services: Services, id: string, by: string, place?: Partial<Place>): void {
  const incident = findAtRest(services, id);
  const chosen = place && findChoice(incident, place);
  services.db.transaction(() => {
    if (chosen) learnAlias(services, incident, chosen.host);
    const reason = chosen
      ? `${by} chose ${chosen.container} on ${chosen.host}.`
      : `${by} asked to look again.`;
    services.incidents.move(incident, "investigating", reason, chosen && placedAt(incident, chosen));
    services.jobs.schedule("incident", incident.id);
  });
}

export function dismiss(services: Services, id: string, by: string, reason?: string): void {
  services.incidents.move(findAtRest(services, id), "closed", `Dismissed by ${by}${because(reason) || "."}`);
}

/** Keeps what a person says the real cause was. An empty note removes it. */
export function noteCause(services: Services, id: string, by: string, note: string): void {
  const incident = findIncident(services, id);
  if ((incident.note ?? "") === note) return;
  services.incidents.update(incident, { note: note || null });
  services.incidents.note(incident.id, "note", note ? `Note by ${by}: ${note}` : `${by} removed the note.`);
}

function findUndecided(
  services: Services,
  id: string,
  proposalId: string,
): { incident: Incident; proposal: Proposal; host: string } {
  const incident = findIncident(services, id);
  const { proposal, status, host } = incident;
  const conflict = (code: string, message: string): Refusal =>
    new Refusal(409, code, `${message} Nothing was done now.`);
  if (!proposal || !host) throw conflict("no_proposal", "This incident has no proposal.");
  if (proposal.id !== proposalId) throw conflict("replaced", "That is not this incident's latest proposal.");
  if (proposal.decision) {
    const { action, by } = proposal.decision;
    throw conflict(
      "already_decided",
      `That proposal was already ${action === "reject" ? "rejected" : "approved"} by ${by}.`,
    );
  }
  if (Date.now() >= proposal.expiresAt)
    throw conflict("expired", "That proposal has expired. Look again for a fresh one.");
  if (status !== "awaiting_approval") throw conflict("withdrawn", "That proposal was withdrawn.");
  return { incident, proposal, host };
}

function findAtRest(services: Services, id: string): Incident {
  const incident = findIncident(services, id);
  if (isAtRest(incident.status)) return incident;
  throw new Refusal(409, "not_now", `The incident is ${incident.status}, so nothing was done.`);
}

function findChoice({ search }: Incident, { host, container }: Partial<Place>): Place {
  const fitting = search.choices.filter(
    (choice) => choice.host === host && (container ?? choice.container) === choice.container,
  );
  if (fitting[0] && fitting.length === 1) return fitting[0];
  throw new Refusal(
    409,
    "not_a_choice",
    "Name exactly one of this incident's choices, by host and container.",
  );
}

/** The person has told us what alerts call a host, so we need not ask again. */
function learnAlias({ hosts, incidents }: Services, { id, search }: Incident, name: string): void {
  const host = hosts.get(name);
  if (!host || search.enrolled || !search.hint?.firm) return;
  hosts.update(name, { taughtAliases: [...new Set([...host.taughtAliases, search.hint.name])] });
  incidents.note(id, "alias", `From now on, alerts that name ${search.hint.name} belong to ${name}.`);
}

function because(reason: string | undefined): string {
  return reason ? ` (${reason})` : "";
}
