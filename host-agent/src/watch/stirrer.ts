import type { Edge } from "../link/edge.ts";
import type { Ledger } from "./ledger.ts";
import { Pacer } from "./pacer.ts";
import type { Spool } from "./spool.ts";

const LONGEST_GAP_MS = 60_000;
const REMEMBERED_NAMES = 500;

/** Tells the edge when a container that it was told of is worth another look. */
export class Stirrer {
  readonly #ledger: Ledger;
  readonly #spool: Spool;
  readonly #edge: Edge;
  /** By name, with the run that was stopped, if one was. */
  readonly #owed = new Map<string, string | undefined>();
  readonly #pacer = new Pacer(LONGEST_GAP_MS, (name) => {
    this.#owed.set(name, undefined);
    this.sendOwed();
  });

  constructor(ledger: Ledger, spool: Spool, edge: Edge) {
    this.#ledger = ledger;
    this.#spool = spool;
    this.#edge = edge;
  }

  /** By name, since a replacement's start is what mends most failures. */
  noteReported(name: string, isNews: boolean): void {
    if (isNews) this.#pacer.finish(name);
    const { reported } = this.#ledger;
    reported.delete(name);
    reported.add(name);
    const [oldest] = reported;
    if (oldest === undefined || reported.size <= REMEMBERED_NAMES) return;
    reported.delete(oldest);
    this.#pacer.finish(oldest);
    this.#owed.delete(oldest);
  }

  stir(name: string, atOnce: boolean): void {
    if (this.#ledger.reported.has(name)) this.#pacer.request(name, atOnce);
  }

  tellOfStop(name: string, run: string): void {
    if (!this.#ledger.reported.has(name)) return;
    this.#pacer.finish(name);
    this.#owed.set(name, run);
    this.sendOwed();
  }

  /** A hint that overtook its report would mean nothing. */
  sendOwed(): void {
    for (const [name, stoppedRun] of this.#owed) {
      if (!this.#edge.isListening() || this.#spool.isSending(name)) continue;
      this.#owed.delete(name);
      this.#edge.send({ type: "stirred", container: name, stoppedRun });
    }
  }
}
