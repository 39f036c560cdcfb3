const FIRST_GAP_MS = 1000;
const GROWTH = 4;
/** Longer than Docker's longest back-off and a short run together, so the loop is over. */
const SILENCE_MS = 90_000;

interface Pace {
  dueAt: number;
  nextGapMs: number;
  timer?: NodeJS.Timeout;
}

/** Acts on a key at once the first time, and then at growing gaps. The last request is never dropped. */
export class Pacer {
  readonly #longestGapMs: number;
  readonly #act: (key: string) => void;
  readonly #paces = new Map<string, Pace>();

  constructor(longestGapMs: number, act: (key: string) => void) {
    this.#longestGapMs = longestGapMs;
    this.#act = act;
  }

  request(key: string, afresh: boolean): void {
    const pace = this.#paces.get(key);
    if (!pace || afresh) this.#actNow(key, FIRST_GAP_MS);
    else if (pace.dueAt <= performance.now()) this.#actNow(key, pace.nextGapMs);
    else this.#wait(key, pace, SILENCE_MS);
  }

  /** A waiting request waits no longer than this, unless another follows it. */
  hasten(key: string, withinMs: number): void {
    const pace = this.#paces.get(key);
    if (pace?.timer) this.#wait(key, pace, withinMs);
  }

  /** Acts on a waiting request, and forgets the key. */
  finish(key: string): void {
    const timer = this.#paces.get(key)?.timer;
    this.#paces.delete(key);
    clearTimeout(timer);
    if (timer) this.#act(key);
  }

  #wait(key: string, pace: Pace, atMostMs: number): void {
    clearTimeout(pace.timer);
    const waitMs = Math.max(0, Math.min(pace.dueAt - performance.now(), atMostMs));
    pace.timer = setTimeout(() => this.#actNow(key, pace.nextGapMs), waitMs).unref();
  }

  #actNow(key: string, gapMs: number): void {
    clearTimeout(this.#paces.get(key)?.timer);
    const nextGapMs = Math.min(gapMs * GROWTH, this.#longestGapMs);
    this.#paces.set(key, { dueAt: performance.now() + gapMs, nextGapMs });
    this.#act(key);
  }
}
