import type { ContainerState } from "@deckhand/shared/container";
import type { Failure } from "@deckhand/shared/outcome";
import { recordDiagnosis } from "../diagnosis/diagnose.ts";
import { NOTHING_WRONG } from "../diagnosis/diagnosis.ts";
import { diagnoseByRules } from "../diagnosis/rules/diagnose.ts";
import type { Services } from "../objects/services.ts";
import { duration } from "../wording.ts";
import { gather } from "./gather.ts";
import { type Incident, type Place, placeOf } from "./incident.ts";
import { isNewCause, propose } from "./investigate.ts";
import { hasNewTrouble, nextLookAt, nextSighting } from "./sighting.ts";

const LONGEST_GAP_WHILE_ASKING_MS = 60_000;
const MOST_DOUBLINGS = 6;

/** Follows an open incident while nothing of ours runs: it may recover, change its cause, or go. */
export async function watch(services: Services, asRead: Incident): Promise<number | null> {
  const { incidents, link } = services;
  if (Date.now() >= expiryOf(asRead)) {
    incidents.move(
      asRead,
      "watching",
      "The proposal expired before anyone decided. Look again for a fresh one.",
    );
    return Date.now();
  }
  const place = placeOf(asRead);
  if (!place) return watchUnplaced(services, asRead);

  const look = await link.ask(place.host, { tool: "docker_inspect", container: place.container });
  const incident = incidents.ifUnmoved(asRead);
  if (!incident) return null;
  if (!look.ok) return watchUnseen(services, incident, look);
  if (incident.blind || !incident.seen)
    return lookAgain(services, incident, "The container can be seen now.");

  const state = look.value;
  if (incident.status === "awaiting_approval" && incident.proposal?.containerId !== state.id) {
    incidents.move(incident, "watching", "The proposal is withdrawn: the container was recreated since.");
    return Date.now();
  }
  if (incident.lookWanted || hasNewTrouble(incident.seen, state))
    return reconsider(services, incident, place);
  return followRecovery(services, incident, state);
}

function watchUnplaced(services: Services, incident: Incident): number | null {
  if (incident.lookWanted) return lookAgain(services, incident, "There is news.");
  if (!services.alerts.anyFiring(incident.id)) {
    services.incidents.move(incident, "closed", "The alert has ended, and its container was never found.");
  }
  return null;
}

function watchUnseen(services: Services, incident: Incident, why: Failure): number | null {
  const { incidents, alerts } = services;
  if (why.kind !== "absent") {
    if (incident.seen?.wellSince) incidents.update(incident, { seen: { ...incident.seen, wellSince: null } });
    return nextLook(incident);
  }
  if (incident.blind) return lookAgain(services, incident, "The host is back.");
  if (incident.status === "awaiting_approval") {
    incidents.move(incident, "watching", "The proposal is withdrawn: the container was removed.");
    return Date.now();
  }
  if (alerts.anyFiring(incident.id)) return nextLook(incident);
  incidents.move(incident, "closed", "The container is gone, and no alert on it is firing.");
  return null;
}

function lookAgain({ incidents }: Services, incident: Incident, why: string): number {
  incidents.move(incident, "investigating", `${why} Looking again.`);
  return Date.now();
}

/** Something happened to the container. Asks a person again only if it is not what they have already seen. */
async function reconsider(services: Services, asRead: Incident, place: Place): Promise<number | null> {
  const { incidents, db } = services;
  const evidence = await gather(services, asRead, place);
  return db.transaction(() => {
    const incident = incidents.ifUnmoved(asRead);
    if (!incident) return null;
    if (!evidence.state.ok) return nextLook(incident);
    const state = evidence.state.value;
    const finding = diagnoseByRules(evidence);
    const isAnother = incident.proposal?.containerId !== state.id && finding.signature !== NOTHING_WRONG;
    if (isAnother || isNewCause(incident, finding)) {
      incidents.note(incident.id, "investigating", "There is new trouble. Looking again.");
      propose(services, recordDiagnosis(services, incident, "diagnosis", evidence, finding), finding, state);
      return Date.now();
    }
    const noted = incidents.update(incident, { lookWanted: false });
    // The same fault can turn from a crash into a loop.
    const { diagnosis } = incident;
    if (finding.type === "restart_loop" && diagnosis?.by === "rules" && diagnosis.type !== finding.type) {
      recordDiagnosis(services, noted, "diagnosis", evidence, finding);
    }
    return followRecovery(services, noted, state);
  });
}

function followRecovery(
  { incidents, alerts, settings }: Services,
  incident: Incident,
  state: ContainerState,
): number | null {
  const now = Date.now();
  const seen = nextSighting(incident.seen, state, now);
  if (JSON.stringify(seen) !== JSON.stringify(incident.seen)) incidents.update(incident, { seen });
  const isFiring = alerts.anyFiring(incident.id);
  if (seen.wellSince === null || (isFiring && !seen.unproven)) return nextLook(incident);

  const stayMs = settings.verifyMs * 2 ** Math.min(incident.recoveries, MOST_DOUBLINGS);
  if (now - seen.wellSince < stayMs)
    return Math.min(nextLookAt(seen.wellSince, now), seen.wellSince + stayMs, expiryOf(incident));

  const stayed = `the container has stayed up for ${duration(now - seen.wellSince)}`;
  const proven = { seen: { ...seen, unproven: false } };
  if (!isFiring) {
    const withdrawn = incident.status === "awaiting_approval" ? " The proposal is withdrawn." : "";
    incidents.move(incident, "resolved", `No alert is firing, and ${stayed}.${withdrawn}`, proven);
    return null;
  }
  // Any failure from here on is news, even one that a person has already been asked about.
  const recovered = { ...proven, recoveries: incident.recoveries + 1, knownCauses: [] };
  const opening =
    incident.status === "awaiting_approval" ? "The proposal is withdrawn: it came back" : "It came back";
  const reason = `${opening}, and ${stayed}. This resolves when its alert ends.`;
  return nextLook(incidents.move(incident, "watching", reason, recovered));
}

function nextLook(incident: Incident): number {
  const longestGap = incident.status === "awaiting_approval" ? LONGEST_GAP_WHILE_ASKING_MS : undefined;
  return Math.min(nextLookAt(incident.statusSince, Date.now(), longestGap), expiryOf(incident));
}

function expiryOf({ status, proposal }: Incident): number {
  return status === "awaiting_approval" && proposal ? proposal.expiresAt : Infinity;
}
