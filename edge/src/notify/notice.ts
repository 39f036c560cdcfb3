/** Something that a person should hear of. Its words are plain text. */
export interface Notice {
  title: string;
  text: string;
  /** The page that says more. */
  path: string;
}

export type Delivery =
  | { outcome: "sent" }
  /** `reason` never holds a secret. */
  | { outcome: "refused"; reason: string }
  | { outcome: "try_again"; reason: string; afterMs?: number };

export interface Channel {
  /** The least time between two messages. */
  gapMs: number;
  /** Never throws. */
  send: (notice: Notice) => Promise<Delivery>;
}
