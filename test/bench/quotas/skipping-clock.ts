// Runs in the Worker. It moves `Date.now`, and knows of the timers and fetches that keep an object awake.

/** The stand-ins answer at once, and GitHub or a chat service would not. */
const OUTSIDE_CALL_MS = 500;

const real = {
  now: Date.now,
  setTimeout: setTimeout.bind(globalThis),
  clearTimeout: clearTimeout.bind(globalThis),
  fetch: fetch.bind(globalThis),
};
const pending = new Set<unknown>();
let skippedMs = 0;

export const clock = {
  /** When a timer or fetch last ended. */
  busyAt: 0,
  isBusy: () => pending.size > 0,
  skipTo: (time: number) => void (skippedMs += Math.max(time - Date.now(), 0)),
  /** A real moment, as long ago on this clock. The agents ping in real time, the first time after 10 s. */
  lately: (moment: Date | null) => new Date((moment?.getTime() ?? real.now()) + skippedMs),
};

function settle(work: unknown) {
  if (pending.delete(work)) clock.busyAt = Date.now();
}

export async function whenIdle() {
  do await new Promise((resolve) => real.setTimeout(resolve, 1));
  while (clock.isBusy());
}

Date.now = () => real.now() + skippedMs;
Object.assign(globalThis, {
  setTimeout(work: () => void, ms: number) {
    const timer = real.setTimeout(() => (settle(timer), work()), ms);
    pending.add(timer);
    return timer;
  },
  clearTimeout: (timer: number) => (settle(timer), real.clearTimeout(timer)),
  async fetch(...args: Parameters<typeof fetch>) {
    pending.add(args);
    try {
      const response = await real.fetch(...args);
      const body = await response.arrayBuffer();
      return new Response(body.byteLength > 0 ? body : null, response);
    } finally {
      skippedMs += OUTSIDE_CALL_MS;
      settle(args);
    }
  },
});
