import type { TaskOffer } from "@deckhand/shared/tasks";
import type { Notice } from "../notify/notice.ts";
import type { Services } from "../objects/services.ts";
import { sentence } from "../wording.ts";

/** Stores what a host offers to tasks, and tells people once of each fault that came or went. */
export function takeOffer(services: Services, host: string, offer: TaskOffer | undefined): void {
  const { db, hosts, jobs, live, outbox } = services;
  const before = hosts.get(host)?.tasks;
  if (!before && !offer) return;
  // An agent that restarts begins its wait again, but what was reported stays reported until it heals.
  const isStillOverdue = before?.telemetry.state === "overdue" && offer?.telemetry.state === "broken";
  const tasks: TaskOffer | undefined = isStillOverdue
    ? { ...offer, telemetry: { ...offer.telemetry, state: "overdue" } }
    : offer;
  db.transaction(() => {
    hosts.update(host, { tasks });
    if (tasks) for (const notice of news(host, before, tasks)) outbox.post(notice);
    jobs.schedule("queue", "");
  });
  live.changed();
}

function* news(
  host: string,
  before: TaskOffer | undefined,
  { profiles, telemetry }: TaskOffer,
): Generator<Notice> {
  const path = "/hosts";
  for (const { name, fault } of profiles) {
    const wasFaulty = Boolean(before?.profiles.find((profile) => profile.name === name)?.fault);
    const about = { path, host, topic: `profile:${host}:${name}` };
    if (fault && !wasFaulty) {
      const text = `${sentence(fault)} No card goes to it until it is mended.`;
      yield { ...about, event: "profile.broken", title: `The profile ${name} on ${host} is broken`, text };
    }
    if (!fault && wasFaulty) {
      const title = `The profile ${name} on ${host} is mended`;
      yield { ...about, event: "profile.back", title, text: "Cards go to it again.", isOver: true };
    }
  }
  const wasOverdue = before?.telemetry.state === "overdue";
  const about = { path, host, topic: `telemetry:${host}` };
  if (telemetry.state === "overdue" && !wasOverdue) {
    const text = `${sentence(telemetry.reason ?? "the collector does not answer")} Tasks run without it, and Deckhand keeps trying.`;
    yield { ...about, event: "telemetry.broken", title: `Telemetry is broken on ${host}`, text };
  }
  if (telemetry.state === "healthy" && wasOverdue) {
    const title = `Telemetry works again on ${host}`;
    yield { ...about, event: "telemetry.back", title, text: "New tasks send it.", isOver: true };
  }
}
