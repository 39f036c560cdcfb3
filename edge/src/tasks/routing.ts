import { type TaskOffer, listsRepository } from "@deckhand/shared/tasks";
import type { Host } from "../hosts/host-store.ts";
import type { Task } from "./task.ts";

export interface Seat {
  host: string;
  capacity: number;
  profile: TaskOffer["profiles"][number];
}

type Wants = Pick<Task, "repository" | "wantedProfile">;

/** Every profile that may run the task, online or not, with those named `default` first. */
export function seatsFor(
  { repository, wantedProfile }: Wants,
  hosts: Pick<Host, "name" | "tasks">[],
): Seat[] {
  return hosts
    .flatMap(
      ({ name, tasks }) =>
        tasks?.profiles.map((profile) => ({ host: name, capacity: tasks.capacity, profile })) ?? [],
    )
    .filter(({ profile }) => (wantedProfile ?? profile.name) === profile.name)
    .filter(({ profile }) => repository === null || listsRepository(profile.repositories, repository))
    .toSorted((a, b) => Number(b.profile.name === "default") - Number(a.profile.name === "default"));
}

export function whyNoSeat({ repository, wantedProfile }: Wants): string {
  const profile = wantedProfile === null ? "a profile" : `a profile named ${wantedProfile}`;
  return repository === null
    ? `No host has ${profile}. Add one with “deckhand-agent sandbox init”, then confirm this task.`
    : `No host has ${profile} that lists ${repository}. Add it to “repositories” in a host's agent.toml, then confirm this task.`;
}

export interface Load {
  isOnline: (host: string) => boolean;
  /** How many tasks a host is running. */
  running: (host: string) => number;
}

/** The seat to start on now, or why the task waits. Once it has started somewhere, it waits for that place. */
export function chooseSeat(task: Pick<Task, "place" | "card">, seats: Seat[], load: Load): Seat | string {
  const online = seats.filter(({ host }) => load.isOnline(host));
  if (online.length === 0)
    return `Waiting for ${task.place?.host ?? "a host that can run it"} to come online.`;
  // A person who sends one task by hand is trying the profile. A board would feed it every card.
  const sound = online.filter(({ profile }) => profile.fault === null);
  const [faulty] = online;
  if (sound.length === 0 && task.card && faulty) {
    return `Waiting for the profile ${faulty.profile.name} on ${faulty.host} to be mended: ${faulty.profile.fault}.`;
  }
  const room = ({ host, capacity }: Seat): number => capacity - load.running(host);
  const free = (sound.length > 0 ? sound : online).filter((seat) => room(seat) > 0);
  return free.toSorted((a, b) => room(b) - room(a))[0] ?? "Waiting for a free slot.";
}

export function isAt(seat: Seat, place: Task["place"]): boolean {
  return seat.host === place?.host && seat.profile.name === place.profile;
}
