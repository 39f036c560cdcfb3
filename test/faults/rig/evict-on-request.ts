// Loaded into the shipped runtime's process, which has no way in for an eviction and needs none.
import { Miniflare } from "miniflare";
import { EVICTION_SIGNALS } from "./programs.ts";

const ready = Object.getOwnPropertyDescriptor(Miniflare.prototype, "ready")!;

Object.defineProperty(Miniflare.prototype, "ready", {
  get(this: Miniflare) {
    Object.defineProperty(Miniflare.prototype, "ready", ready);
    for (const webSockets of ["close", "hibernate"] as const) {
      process.on(EVICTION_SIGNALS[webSockets], () => {
        this.unsafeEvictDurableObject("deckhand", "Fleet", { name: "default", webSockets }).then(
          () => process.send!({}),
          (error) => process.send!({ declined: String(error) }),
        );
      });
    }
    return this.ready;
  },
});
