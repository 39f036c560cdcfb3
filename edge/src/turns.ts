/** Lets a few pieces of work run at once, and the rest in the order that they came. */
export class Turns {
  #free: number;
  readonly #waiting: (() => void)[] = [];
  readonly #unbegun = new Map<string, Promise<unknown>>();

  constructor(atOnce: number) {
    this.#free = atOnce;
  }

  /** Joins the work of that name if it is still waiting. It has not begun, so its result is as fresh as another's. */
  share<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const joined = this.#unbegun.get(name) as Promise<Result> | undefined;
    if (joined) return joined;
    if (this.#free > 0) return this.take(work);
    const result = this.take(() => {
      this.#unbegun.delete(name);
      return work();
    });
    this.#unbegun.set(name, result);
    return result;
  }

  async take<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free += 1;
    }
  }
}
