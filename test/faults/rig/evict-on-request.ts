// Loaded into the shipped runtime's process, which has no way in for an eviction and needs none.
import { Miniflare } from "miniflare";

const ready = Object.getOwnPropertyDescriptor(Miniflare.prototype, "ready")!;

Object.defineProperty(Miniflare.prototype, "ready", {
  get(this: Miniflare) {
    Object.defineProperty(Miniflare.prototype, "ready", ready);
    process.on("message", (webSockets: "close" | "hibernate") => {
      this.unsafeEvictDurableObject("deckhand", "Fleet", { name: "default", webSockets }).then(
        () => process.send!({}),
        (error) => process.send!({ declined: String(error) }),
      );
    });
    return this.ready;
  },
});
