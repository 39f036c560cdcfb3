import { ACTIONS, commandText } from "@deckhand/shared/actions";
import { containerState, containerStats, logLine } from "@deckhand/shared/container";
import * as z from "zod";
import { SEVERITIES } from "../alerts/alert.ts";
import { diagnosisView, viewDiagnosis } from "../diagnosis/diagnosis-view.ts";
import { INCIDENT_TYPES } from "../diagnosis/diagnosis.ts";
import type { Services } from "../objects/services.ts";
import { isoTime } from "../wording.ts";
import { gapsIn } from "./gather.ts";
import { type KeptEvidence, OCCASIONS } from "./incident-store.ts";
import { type Incident, STATUSES } from "./incident.ts";

export const incidentSummary = z
  .object({
    id: z.string(),
    status: z.enum(STATUSES),
    host: z.string().nullable(),
    container: z.string().nullable(),
    type: z.enum(INCIDENT_TYPES).nullable(),
    title: z.string().meta({ description: "The name of its first alert." }),
    severity: z.enum(SEVERITIES),
    cause: z.string().nullable(),
    reason: z.string().nullable().meta({ description: "Why it has this status." }),
    openedAt: z.string(),
  })
  .meta({ id: "IncidentSummary" });
export type IncidentSummary = z.infer<typeof incidentSummary>;

const proposalView = z.object({
  id: z.string(),
  action: z.enum(ACTIONS),
  commands: z.array(z.string()),
  expiresAt: z.string(),
  restartRefusal: z.string().nullable().meta({ description: "Why the host would refuse a restart." }),
});

const attachment = z.object({
  occasion: z.enum(OCCASIONS),
  at: z.string(),
  state: containerState.nullable(),
  stats: containerStats.nullable(),
  logSource: z.enum(["logs", "loki"]),
  logs: z.array(logLine),
  logsTruncated: z.boolean(),
  unavailable: z.array(z.string()),
});
export type Attachment = z.infer<typeof attachment>;

export const incidentView = incidentSummary
  .extend({
    diagnosis: diagnosisView.nullable(),
    proposal: proposalView.nullable().meta({ description: "Only while it can be decided." }),
    choices: z.array(z.object({ host: z.string(), container: z.string() })),
    note: z.string().nullable(),
    alerts: z.array(
      z.object({ sender: z.string(), name: z.string(), summary: z.string(), firing: z.boolean() }),
    ),
    attachments: z.array(attachment).meta({ description: "The evidence as gathered, newest first." }),
    timeline: z.array(z.object({ at: z.string(), kind: z.string(), text: z.string() })),
  })
  .meta({ id: "Incident" });
export type IncidentView = z.infer<typeof incidentView>;

export function summarize({
  id,
  status,
  host,
  container,
  diagnosis,
  title,
  severity,
  reason,
  openedAt,
}: Incident): IncidentSummary {
  const found = { type: diagnosis?.type ?? null, cause: diagnosis?.cause ?? null };
  return { id, status, host, container, ...found, title, severity, reason, openedAt: isoTime(openedAt) };
}

export function viewIncident(services: Services, incident: Incident): IncidentView {
  const { incidents, alerts } = services;
  const { id, diagnosis } = incident;
  return {
    ...summarize(incident),
    diagnosis: diagnosis && viewDiagnosis(services, incident, diagnosis),
    proposal: viewProposal(incident),
    choices: incident.status === "watching" ? incident.search.choices : [],
    note: incident.note,
    alerts: alerts
      .ofIncident(id)
      .map(({ sender, name, summary, firing }) => ({ sender, name, summary, firing })),
    attachments: incidents.evidence(id).map(viewAttachment),
    timeline: incidents.timeline(id).map((entry) => ({ ...entry, at: isoTime(entry.at) })),
  };
}

function viewProposal({ status, proposal }: Incident): IncidentView["proposal"] {
  if (status !== "awaiting_approval" || !proposal) return null;
  const { id, action, container, expiresAt, restartRefusal } = proposal;
  return {
    id,
    action,
    commands: [commandText(action, container)],
    expiresAt: isoTime(expiresAt),
    restartRefusal,
  };
}

function viewAttachment({ occasion, at, evidence }: KeptEvidence): Attachment {
  const { state, stats, loki } = evidence;
  const logs = loki?.ok ? loki : evidence.logs;
  return {
    occasion,
    at: isoTime(at),
    state: state.ok ? state.value : null,
    stats: stats?.ok ? stats.value : null,
    logSource: loki?.ok ? "loki" : "logs",
    logs: logs.ok ? logs.value.lines : [],
    logsTruncated: logs.ok && logs.value.truncated,
    unavailable: gapsIn(evidence),
  };
}
