import type { AgentFrame } from "@deckhand/shared/protocol";

/** The edge, as the agent's parts see it. */
export interface Edge {
  /** Its clock, in epoch milliseconds. */
  now: () => number;
  /** Whether it is connected and has sent its welcome. */
  isListening: () => boolean;
  send: (frame: AgentFrame) => void;
}
