import { recordDiagnosis } from "../diagnosis/diagnose.ts";
import { NOTHING_WRONG } from "../diagnosis/diagnosis.ts";
import { diagnoseByRules } from "../diagnosis/rules/diagnose.ts";
import type { Services } from "../objects/services.ts";
import { duration } from "../wording.ts";
import { gather, notAvailable } from "./gather.ts";
import type { Incident, Place } from "./incident.ts";
import { nextLookAt, nextSighting } from "./sighting.ts";
import { type Verification, judge } from "./verification.ts";

const LOOK_GAP_MS = 1000;
const LONGEST_GAP_MS = 10_000;

/** Takes one look at a restarted container. `place` names it by its id. */
export async function verify(
  services: Services,
  asRead: Incident,
  so: Verification,
  place: Place,
): Promise<number | null> {
  const { incidents, link, restarts, settings, db } = services;
  const look = await link.ask(
    place.host,
    { tool: "docker_inspect", container: place.container },
    { urgent: true },
  );
  const incident = incidents.ifUnmoved(asRead);
  if (!incident) return null;
  const now = Date.now();
  const verdict = judge(so, look, now, settings.verifyMs);
  const window = duration(settings.verifyMs);
  if (verdict.is === "failed") return failRestart(services, incident, place, verdict.reason);

  return db.transaction(() => {
    if (verdict.is === "held") {
      const seen = look.ok ? { ...nextSighting(null, look.value, now), unproven: false } : null;
      restarts.record(incident, "held");
      incidents.move(incident, "resolved", `The restart held: the container stayed well for ${window}.`, {
        seen,
      });
      return null;
    }
    const { verification } = verdict;
    if (JSON.stringify(verification) !== JSON.stringify(so)) incidents.update(incident, { verification });
    if (!look.ok && so.blindSince === null)
      incidents.note(incident.id, "unavailable", notAvailable("docker_inspect", look));
    if (verification.windowOpenedAt === null)
      return nextLookAt(so.startedAt, now, LONGEST_GAP_MS) - LOOK_GAP_MS;
    if (so.windowOpenedAt === null)
      incidents.note(incident.id, "window", `It is up, and must stay well for ${window}.`);
    const untilEnd = verification.windowOpenedAt + settings.verifyMs - now;
    return (
      now + (untilEnd > 0 ? Math.min(untilEnd, Math.max(LOOK_GAP_MS, settings.verifyMs / 15)) : LOOK_GAP_MS)
    );
  });
}

/** Ends a restart as failed, with fresh logs and what they say. */
export async function failRestart(
  services: Services,
  asRead: Incident,
  place: Place,
  reason: string,
): Promise<number | null> {
  const { incidents, restarts, db } = services;
  const evidence = await gather(services, asRead, place, true);
  return db.transaction(() => {
    const incident = incidents.ifUnmoved(asRead);
    if (!incident) return null;
    const failed = incidents.move(incident, "failed", reason);
    const { state } = evidence;
    // With nothing to see, the earlier diagnosis is still the best that we have.
    if (!state.ok) return Date.now();

    if (state.value.startedAt !== incident.seen?.run || state.value.startError)
      restarts.record(incident, "failed");
    const finding = diagnoseByRules(evidence);
    if (finding.signature === NOTHING_WRONG) incidents.keepEvidence(incident.id, "after_restart", evidence);
    else recordDiagnosis(services, failed, "after_restart", evidence, finding);
    const knownCauses = [...new Set([...incident.knownCauses, finding.signature])];
    incidents.update(failed, {
      knownCauses,
      seen: nextSighting(incident.seen, state.value, Date.now()),
      lookWanted: false,
    });
    return Date.now();
  });
}
