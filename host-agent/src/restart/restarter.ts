import { isWell } from "@deckhand/shared/container";
import { type Failure, type FailureKind, type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { type Command, RESTART_MARGIN_MS } from "@deckhand/shared/protocol";
import type { Config } from "../config/schema.ts";
import type { Container } from "../docker/container.ts";
import type { Inspector } from "../docker/inspector.ts";
import type { RunDocker } from "../docker/processes.ts";
import { Slots } from "../docker/slots.ts";
import { log } from "../log.ts";
import { restartRefusal } from "../policy/refusals.ts";
import { type Journal, type JournalEntry, restartsInLastHour } from "./journal.ts";

const RESTARTS_AT_ONCE = 8;
/** The daemon carries on with a restart whose client has gone. */
const MAY_HAVE_RUN = new Set<FailureKind>(["timed_out", "daemon_unreachable", "unknown"]);
const EXPIRED = fail("expired", "its deadline had passed before the host could start it");

export interface RestartOrder {
  id: string;
  deadline: number;
  command: Command;
}

interface Parts {
  policy: Config["restart"];
  docker: RunDocker;
  inspector: Inspector;
  journal: Journal;
  edgeNow: () => number;
}

/** Runs each restart at most once, and only where the host's policy permits it. */
export class Restarter {
  readonly #parts: Parts;
  readonly #slots = new Slots(RESTARTS_AT_ONCE);
  readonly #running = new Map<string, Promise<Outcome<null>>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Why a restart of this container would be refused now, or null. */
  refusal(container: Container): string | null {
    const entries = this.#parts.journal.entries();
    if (!entries.ok) return entries.reason;
    return restartRefusal(
      this.#parts.policy,
      container,
      restartsInLastHour(entries.value, container.state.name),
    );
  }

  async restart(order: RestartOrder): Promise<Outcome<null>> {
    const running = this.#running.get(order.id);
    if (running) return running;
    const entries = this.#parts.journal.entries();
    if (!entries.ok) return entries;
    const seen = entries.value.find(({ id }) => id === order.id);
    if (seen) return seen.outcome ?? fail("unknown", "the agent stopped while the restart was running");

    const outcome = this.#slots.use(() => this.#attempt(order)).finally(() => this.#running.delete(order.id));
    this.#running.set(order.id, outcome);
    return outcome;
  }

  async #attempt(order: RestartOrder): Promise<Outcome<null>> {
    const { inspector, journal, edgeNow } = this.#parts;
    const { id, deadline, command } = order;
    const asked: JournalEntry = {
      id,
      container: command.container,
      deadline,
      startedAt: null,
      outcome: null,
    };
    if (edgeNow() > deadline) return this.#finish(asked, EXPIRED);
    const container = await inspector.fresh(command.container, { skipQueue: true });
    if (!container.ok) return this.#finish(asked, container);

    // No await from here to the write, or two restarts could both pass the hourly limit.
    const objection = this.#objection(order, container.value);
    if (objection) return this.#finish(asked, objection);
    const started = { ...asked, container: container.value.state.name, startedAt: Date.now() };
    const recorded = journal.record(started, edgeNow());
    if (!recorded.ok) return this.#finish(asked, recorded);
    return this.#finish(started, await this.#run(container.value));
  }

  #objection({ deadline, command }: RestartOrder, container: Container): Failure | null {
    const { state } = container;
    if (state.id !== command.containerId) {
      return fail("refused", `${state.name} was recreated, so it is not the container that was approved`);
    }
    if (hasRecovered(state, command.unlessUp)) {
      return fail("recovered", `${state.name} had come back by itself and stayed up`);
    }
    const refusal = this.refusal(container);
    if (refusal) return fail("refused", refusal);
    return this.#parts.edgeNow() > deadline ? EXPIRED : null;
  }

  async #run({ state, redactor }: Container): Promise<Outcome<null>> {
    const deadlineMs = state.stopTimeoutSeconds * 1000 + RESTART_MARGIN_MS;
    const output = await this.#parts.docker(["restart", state.id], { deadlineMs, skipQueue: true, redactor });
    this.#parts.inspector.stopSharing();
    if (output.ok) return succeed(null);
    return MAY_HAVE_RUN.has(output.kind) ? fail("unknown", output.reason) : output;
  }

  #finish(entry: JournalEntry, outcome: Outcome<null>): Outcome<null> {
    const fields = { id: entry.id, container: entry.container };
    if (outcome.ok) log("info", "restarted a container", fields);
    else log("warn", "a restart did not succeed", { ...fields, kind: outcome.kind, reason: outcome.reason });
    const recorded = this.#parts.journal.record({ ...entry, outcome }, this.#parts.edgeNow());
    if (!recorded.ok)
      log("error", "a restart's result is not on disk", { ...fields, reason: recorded.reason });
    return outcome;
  }
}

function hasRecovered(state: Container["state"], unlessUp: Command["unlessUp"]): boolean {
  if (!unlessUp || state.uptimeMs === null || state.startedAt === unlessUp.troubledRun) return false;
  return isWell({ ...state, restartRefusal: null }) && state.uptimeMs >= unlessUp.forMs;
}
