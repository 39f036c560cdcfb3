import * as z from "zod";
import type { Connection, ContainerPlan } from "./plan.ts";

/** Something that would fail every task of a profile. `subject` is the image or the repository to try again. */
export const fault = z.object({
  kind: z.enum(["sandbox", "image", "model_key", "git_token"]),
  subject: z.string().default(""),
});
export type Fault = z.input<typeof fault>;

/** Why nothing ran. */
export class Refusal {
  readonly reason: string;
  readonly fault: Fault | null;

  constructor(reason: string, cause: Fault | null = null) {
    this.reason = reason;
    this.fault = cause;
  }
}

export interface Traffic {
  deniedHosts: string[];
  keyRejected: boolean;
}

/** Decides whether a container may be launched, and what it can reach. */
export interface Gate {
  /** Changes nothing. */
  confirm: () => Promise<Refusal | null>;
  /** Only for a fresh launch. */
  open: (plan: ContainerPlan) => Promise<Connection | Refusal>;
  /** Called however the container ended, and safe to repeat. */
  close: (plan: ContainerPlan) => Promise<Traffic | null>;
}

/** Straight onto a network, with no gateway. */
export function directGate(network: string | null, confirm?: Gate["confirm"]): Gate {
  const flags = network === null ? [] : [`--network=${network}`];
  return {
    confirm: confirm ?? (() => Promise.resolve(null)),
    open: () => Promise.resolve({ flags, env: {}, secretEnv: {} }),
    close: () => Promise.resolve(null),
  };
}
