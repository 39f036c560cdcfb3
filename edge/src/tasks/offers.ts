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
  for (const { name, fault, repositoryFaults } of profiles) {
    const was = before?.profiles.find((profile) => profile.name === name);
    const subject = `The profile ${name} on ${host}`;
    if (fault && !was?.fault) {
      const text = `${sentence(fault)} No card goes to it until it is mended.`;
      yield { title: `${subject} is broken`, text, path };
    }
    if (!fault && was?.fault) yield { title: `${subject} is mended`, text: "Cards go to it again.", path };
    for (const { repository, reason } of without(repositoryFaults, was?.repositoryFaults ?? [])) {
      const text = `${sentence(reason)} That repository's cards do not go to it until that is mended.`;
      yield { title: `${subject} cannot push to ${repository}`, text, path: "/tasks" };
    }
    for (const { repository } of without(was?.repositoryFaults ?? [], repositoryFaults)) {
      const text = "That repository's cards go to it again.";
      yield { title: `${subject} can push to ${repository} again`, text, path: "/tasks" };
    }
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

function without<Fault extends { repository: string }>(faults: Fault[], others: Fault[]): Fault[] {
  return faults.filter(({ repository }) => !others.some((other) => other.repository === repository));
}
