import { docker } from "../../edge/cli/engine/docker.ts";
import { type DeckhandOptions, startDeckhand } from "../support/deckhand.ts";
import { serveJson } from "../support/loopback-server.ts";

/** An agent's config in which only an alert opens an incident. */
export const ALERT_ONLY = "[watch]\nenabled = false\n";

/** What one benchmark has started, so that the next begins with nothing running and an empty engine. */
export class Stage {
  readonly #stops: (() => unknown)[] = [];
  readonly #engine: string;

  constructor(privateEngine: string) {
    this.#engine = privateEngine;
  }

  atEnd(stop: () => unknown) {
    this.#stops.push(stop);
  }

  /** `deckhand start`, with its own defaults in place of the tests'. */
  async deckhand({ env, ...options }: DeckhandOptions = {}) {
    const defaults = { DECKHAND_VERIFY_SECONDS: undefined };
    const deckhand = await startDeckhand({
      agentToml: "[watch]\n",
      ...options,
      env: { ...defaults, ...env },
    });
    this.atEnd(() => deckhand.stop());
    return deckhand;
  }

  /** A webhook that takes every notification, whatever the sender's clock says. */
  async channel() {
    const events: any[] = [];
    const server = await serveJson((_, body) => (events.push(JSON.parse(body)), { status: 204, text: "" }));
    this.atEnd(server.close);
    return {
      events,
      env: { DECKHAND_WEBHOOK_URL: server.url, DECKHAND_WEBHOOK_SECRET: "a-dummy-signing-secret" },
    };
  }

  async clear() {
    while (this.#stops.length > 0) await this.#stops.pop()!();
    const left = await docker(this.#engine, ["ps", "--all", "--quiet"]);
    if (left) await docker(this.#engine, ["rm", "--force", "--volumes", ...left.split("\n")]);
  }
}
