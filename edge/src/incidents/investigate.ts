import { commandText } from "@deckhand/shared/actions";
import type { ContainerState } from "@deckhand/shared/container";
import { worseSeverity } from "../alerts/alert.ts";
import { recordDiagnosis } from "../diagnosis/diagnose.ts";
import { type Evidence, type Finding, NOTHING_WRONG } from "../diagnosis/diagnosis.ts";
import { diagnoseByRules } from "../diagnosis/rules/diagnose.ts";
import type { Services } from "../objects/services.ts";
import { sentence } from "../wording.ts";
import { gather, withoutDocker } from "./gather.ts";
import { type Incident, type Place, placeOf, placedAt } from "./incident.ts";
import { type Location, locate } from "./locate.ts";
import { searchLoki } from "./loki-search.ts";
import { newProposal } from "./proposal.ts";
import { firstSighting, nextLookAt } from "./sighting.ts";

type Look = { is: "looked"; place: Place | undefined; evidence: Evidence } | (Location & { is: "unclear" });

/** Finds the container, gathers evidence, and ends with a proposal or the reason that there is none. */
export async function investigate(services: Services, asRead: Incident): Promise<number | null> {
  const look = await lookInto(services, asRead);
  return services.db.transaction(() => {
    const incident = services.incidents.ifUnmoved(asRead);
    if (!incident) return null;
    if (look.is === "unclear") {
      const search = { ...incident.search, choices: look.choices };
      services.incidents.move(incident, "watching", look.question, { search, lookWanted: false });
      return Date.now();
    }
    const placed = look.place ? settleAt(services, incident, look.place) : incident;
    if (!placed) return null;
    conclude(services, placed, look.evidence);
    return nextLookAt(Date.now(), Date.now());
  });
}

async function lookInto(services: Services, incident: Incident): Promise<Look> {
  const lookAt = async (place: Place): Promise<Look & { is: "looked" }> => {
    const evidence = await gather(services, incident, place);
    return { is: "looked", place: { ...place, container: evidence.container }, evidence };
  };
  // Most alerts give the exact name, so try that before listing containers.
  const named = placeOf(incident);
  const first = named && (await lookAt(named));
  if (first && (first.evidence.state.ok || first.evidence.state.kind !== "absent" || incident.seen))
    return first;

  const location = await locate(services, incident);
  if (location.is === "found") return lookAt(location.place);
  if (location.is === "unclear") return location;
  if (first) return first;
  const loki = await searchLoki(services, incident);
  return { is: "looked", place: undefined, evidence: withoutDocker(services, incident, location.why, loki) };
}

/** A container has one open incident, so this one joins any other that it finds there, and then is no more. */
function settleAt(
  { incidents, alerts, jobs }: Services,
  incident: Incident,
  place: Place,
): Incident | undefined {
  const other = incidents.findOpen(place.host, place.container, incident.id);
  if (!other) {
    const known = placeOf(incident);
    const isSettled = known?.host === place.host && known.container === place.container;
    return isSettled ? incident : incidents.update(incident, placedAt(incident, place));
  }
  alerts.move(incident.id, other.id);
  incidents.merge(incident, other);
  incidents.update(other, { severity: worseSeverity(other.severity, incident.severity), lookWanted: true });
  incidents.note(other.id, "alert", `Another alert. ${incident.title}`);
  jobs.schedule("incident", other.id);
  return undefined;
}

function conclude(services: Services, incident: Incident, evidence: Evidence): void {
  const { state } = evidence;
  const finding = diagnoseByRules(evidence);
  if (state.ok && finding.signature !== NOTHING_WRONG)
    services.restarts.noteRelapse(incident.host, state.value);
  const diagnosed = recordDiagnosis(services, incident, "diagnosis", evidence, finding);
  if (state.ok) return propose(services, diagnosed, finding, state.value);

  const blind = state.kind !== "absent";
  const next = blind && placeOf(incident) ? " Deckhand looks again when the host is back." : "";
  const search = { ...incident.search, choices: [] };
  const changes = { blind, search, seen: null, lookWanted: false };
  services.incidents.move(
    diagnosed,
    "watching",
    `There is nothing to propose. ${sentence(state.reason)}${next}`,
    changes,
  );
}

/** Whether a finding is worth asking a person about again. */
export function isNewCause({ knownCauses }: Incident, { signature }: Finding): boolean {
  return signature !== NOTHING_WRONG && !knownCauses.includes(signature);
}

export function propose(
  { incidents, settings }: Services,
  incident: Incident,
  finding: Finding,
  state: ContainerState,
): void {
  const now = Date.now();
  const proposal = newProposal(finding.type, state, now + settings.proposalMs);
  incidents.note(incident.id, "proposed", `Proposed: ${commandText(proposal.action, proposal.container)}`);
  incidents.update(incident, {
    status: "awaiting_approval",
    reason: null,
    proposal,
    seen: firstSighting(state, now, settings.verifyMs),
    blind: false,
    lookWanted: false,
    knownCauses: [...new Set([...incident.knownCauses, finding.signature])],
  });
}
