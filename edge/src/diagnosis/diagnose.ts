import { gapsIn } from "../incidents/gather.ts";
import type { Occasion } from "../incidents/incident-store.ts";
import type { Incident } from "../incidents/incident.ts";
import type { Services } from "../objects/services.ts";
import { newId } from "../storage/ids.ts";
import { withChange } from "./change.ts";
import type { Evidence, Finding } from "./diagnosis.ts";
import { type Advice, learnFromHistory } from "./memory/advice.ts";
import { findSimilar } from "./memory/recall.ts";

export interface Diagnosis extends Finding, Advice {
  id: string;
  by: "rules" | "model";
  /** The model's Markdown. The rules' is written when it is read. */
  analysis: string | null;
  /** Which of the incident's kept evidence it was made from. */
  occasion: Occasion;
  /** How far the model has got with it. */
  consultation: "none" | "begun" | "ended";
  /** Why a model that was asked gave nothing. */
  modelNote: string | null;
}

/** Stores the rules' finding, with what history adds, and has the model follow. Call it inside a transaction. */
export function recordDiagnosis(
  services: Services,
  incident: Incident,
  occasion: Occasion,
  evidence: Evidence,
  found: Finding,
): Incident {
  const { incidents, jobs, model } = services;
  const finding = withChange(found, evidence, incident.openedAt);
  const advised = { ...finding, ...advise(services, incident, finding) };
  const diagnosis: Diagnosis = {
    ...advised,
    id: newId(),
    by: "rules",
    analysis: null,
    occasion,
    consultation: "none",
    modelNote: null,
  };
  incidents.keepEvidence(incident.id, occasion, evidence);
  for (const gap of gapsIn(evidence)) incidents.note(incident.id, "unavailable", gap);
  incidents.note(incident.id, "diagnosed", `Diagnosed by rules as ${finding.type}: ${finding.cause}`);
  // With nothing but the alert to read, a model could only guess.
  if (model && (evidence.state.ok || evidence.loki?.ok)) jobs.schedule("model", incident.id);
  return incidents.update(incident, { diagnosis });
}

/** Says what has come of a fault since, in place of its diagnosis. The kept evidence stays. */
export function reviseDiagnosis(
  { incidents }: Services,
  incident: Incident,
  diagnosis: Diagnosis,
  finding: Finding,
): Incident {
  incidents.note(incident.id, "diagnosed", finding.cause);
  const revised: Diagnosis = {
    ...diagnosis,
    ...finding,
    id: newId(),
    by: "rules",
    analysis: null,
    consultation: "ended",
  };
  return incidents.update(incident, { diagnosis: revised });
}

export function advise(services: Services, incident: Incident, finding: Finding): Advice {
  const now = Date.now();
  const restarts = services.restarts.thisWeek(incident, finding.signature, now);
  const noted = findSimilar(services, incident, finding).find((past) => past.sameFault && past.note !== null);
  return learnFromHistory(finding, restarts, noted?.note ?? null);
}
