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
    if (fault && !wasFaulty) {
      yield {
        title: `The profile ${name} on ${host} is broken`,
        text: `${sentence(fault)} No card goes to it until it is mended.`,
        path,
      };
    }
    if (!fault && wasFaulty)
      yield { title: `The profile ${name} on ${host} is mended`, text: "Cards go to it again.", path };
  }
  const wasOverdue = before?.telemetry.state === "overdue";
  if (telemetry.state === "overdue" && !wasOverdue) {
    const text = `${sentence(telemetry.reason ?? "the collector does not answer")} Tasks run without it, and Deckhand keeps trying.`;
    yield { title: `Telemetry is broken on ${host}`, text, path };
  }
  if (telemetry.state === "healthy" && wasOverdue) {
    yield { title: `Telemetry works again on ${host}`, text: "New tasks send it.", path };
  }
}
