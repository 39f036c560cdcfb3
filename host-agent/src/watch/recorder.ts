import type { LogLine } from "@deckhand/shared/container";
import type { Outcome } from "@deckhand/shared/outcome";
import type { Container } from "../docker/container.ts";
import type { Inspector } from "../docker/inspector.ts";
import type { NameLists } from "../policy/name-lists.ts";
import type { ContainerEvent } from "./events.ts";
import type { Ledger } from "./ledger.ts";
import { type Snapshot, findMissed, timeOf } from "./missed.ts";
import type { Finding, Reporter } from "./reporter.ts";
import { isAlive, isService } from "./scope.ts";
import type { Shapes } from "./shapes/shapes.ts";
import type { Stirrer } from "./stirrer.ts";
import { type Progress, type Sighting, advance } from "./track.ts";
import { troubleOf } from "./verdict.ts";

type Action = ContainerEvent["action"];
const NEEDS_NO_LOOK = new Set<Action>(["attach", "kill", "healthy", "destroy"]);
const TAKES_SHAPE = new Set<Action>(["start", "update", "rename"]);

interface Parts {
  lists: NameLists;
  inspector: Inspector;
  ledger: Ledger;
  shapes: Shapes;
  reporter: Reporter;
  stirrer: Stirrer;
}

/** Acts on what one container has done. Calls about the same container must not overlap. */
export class Recorder {
  readonly #parts: Parts;
  /** For a container that has gone before it can be inspected. */
  readonly #lastKnown = new Map<string, Container>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** `isUnbroken` tells whether the stream that gave these events is still being followed. */
  async takeEvents(id: string, events: readonly ContainerEvent[], isUnbroken: () => boolean): Promise<void> {
    const { inspector, reporter } = this.#parts;
    const progress = this.#advance(id, events);
    if (!progress) return;
    const { track, sightings } = progress;
    const looksBad = sightings.some((seen) => this.#looksBad(id, seen));
    const needsLook = events.some(({ action }) => !NEEDS_NO_LOOK.has(action));
    const [look, logs] = await Promise.all([
      needsLook ? inspector.fresh(id, { skipQueue: true }) : undefined,
      looksBad ? reporter.readLogs(id, track.name) : undefined,
    ]);
    if (look?.ok) this.#lastKnown.set(id, look.value);
    const container = this.#lastKnown.get(id);

    if (looksBad && look?.ok === false && (look.kind === "daemon_unreachable" || !isUnbroken())) {
      // It may have gone down with the daemon, which catching up will tell.
      track.unhealthy = false;
    } else if (container) {
      const tookShapeAt = events.findLast(({ action }) => TAKES_SHAPE.has(action))?.at;
      await this.#record(container, progress, tookShapeAt, logs);
      track.accountedAt = events.findLast(({ action }) => action === "die")?.at ?? track.accountedAt;
    }
    // A daemon that shuts down stops containers as a person does, but no longer answers: those should still run.
    if (look?.ok && isUnbroken()) this.#noteState(look.value, progress);
    this.#follow(id, events);
  }

  async takeSnapshot(snapshot: Snapshot): Promise<void> {
    const { ledger, shapes, stirrer } = this.#parts;
    const { container, until } = snapshot;
    const { id, name, status, finishedAt } = container.state;
    const before = ledger.tracks.get(id);
    if (!before) return;
    const { track, sightings } = findMissed(before, snapshot);
    if (isAlive(status)) ledger.awaited.delete(name);
    const progress = { track, sightings: ledger.awaited.has(name) ? [] : sightings };
    ledger.tracks.set(id, track);
    if (isAlive(status)) this.#lastKnown.set(id, container);
    if (finishedAt !== null) shapes.noteEnd(container, timeOf(finishedAt), false);
    if (isAlive(status) || progress.sightings.length > 0) await this.#record(container, progress);
    if (timeOf(finishedAt) <= until) track.accountedAt = Math.max(track.accountedAt, timeOf(finishedAt));
    this.#noteState(container, progress);
    if (track.wellSince !== null && track.wellSince !== before.wellSince) stirrer.stir(name, true);
  }

  /** For one that has been removed. */
  forget(id: string): void {
    const { ledger, reporter, stirrer } = this.#parts;
    const name = ledger.tracks.get(id)?.name;
    ledger.tracks.delete(id);
    this.#lastKnown.delete(id);
    reporter.noteEnd(id);
    if (name) stirrer.stir(name, true);
  }

  #advance(id: string, events: readonly ContainerEvent[]): Progress | undefined {
    const { tracks, awaited } = this.#parts.ledger;
    const before = tracks.get(id);
    if (!before) return undefined;
    const { track, sightings } = advance(before, events);
    tracks.set(id, track);
    if (!awaited.has(track.name)) return { track, sightings };
    // A reboot's own deaths are told of together, or not at all.
    const backAt = events.find(({ action }) => action === "start")?.at ?? Infinity;
    if (backAt < Infinity) awaited.delete(track.name);
    return { track, sightings: sightings.filter(({ at }) => at >= backAt) };
  }

  /** By what is known so far, so that its logs need not wait for the inspect. */
  #looksBad(id: string, seen: Sighting): boolean {
    const known = this.#lastKnown.get(id);
    if (!known) return seen.exitCode !== 0 && seen.before.signals.length === 0 && !seen.before.attached;
    return isService(this.#parts.lists, known, seen.before.attached) && troubleOf(seen, known) !== null;
  }

  async #record(
    container: Container,
    { track, sightings }: Progress,
    tookShapeAt?: number,
    earlyLogs?: Outcome<LogLine[]>,
  ): Promise<void> {
    const { lists, shapes, reporter } = this.#parts;
    const { id, name } = container.state;
    const judged = sightings
      .filter((seen) => isService(lists, container, seen.before.attached))
      .map((seen) => ({ seen, trouble: troubleOf(seen, container) }));
    const isRunningService = track.startedAt !== null && isService(lists, container, track.attached);
    if (judged.length === 0 && !isRunningService) return;
    const findings = judged.filter((verdict): verdict is Finding => verdict.trouble !== null);
    const logs = findings.length > 0 ? (earlyLogs ?? reporter.readLogs(id, name)) : undefined;

    await shapes.observe(container, tookShapeAt);
    for (const { seen, trouble } of judged) {
      // Another replica's end may have stopped the count.
      if (seen.before.wellSince !== null) shapes.noteWell(container, seen.before.wellSince);
      shapes.noteEnd(container, seen.at, trouble !== null);
    }
    if (track.wellSince !== null) shapes.noteWell(container, track.wellSince);
    if (logs) reporter.report(findings, { container, change: shapes.changeOf(container), logs: await logs });
  }

  #noteState(container: Container, { track }: Progress): void {
    track.restartCount = container.state.restartCount;
    track.shouldRun =
      isAlive(container.state.status) && isService(this.#parts.lists, container, track.attached);
  }

  /** Passes on the events that mean an end or a recovery. */
  #follow(id: string, events: readonly ContainerEvent[]): void {
    const { ledger, reporter, stirrer } = this.#parts;
    const has = (wanted: Action): boolean => events.some(({ action }) => action === wanted);
    const track = ledger.tracks.get(id);
    if (!track || has("destroy")) return this.forget(id);
    if (has("stop")) reporter.noteEnd(id);
    const { status, startedAt } = this.#lastKnown.get(id)?.state ?? {};
    const isStopped =
      events.findLast(({ action }) => action === "stop" || action === "start")?.action === "stop";
    if (isStopped && status === "exited" && startedAt) stirrer.tellOfStop(track.name, startedAt);
    if (track.wellSince === null || !(has("start") || has("healthy"))) return;
    reporter.noteWell(id);
    stirrer.stir(track.name, has("start") && track.restartCount === 0);
  }
}
