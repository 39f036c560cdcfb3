import type { Failure, FailureKind } from "@deckhand/shared/outcome";
import * as z from "zod";
import type { Connection, ContainerPlan } from "./plan.ts";

/**
 * Something that would fail every task of a profile or, for `repository`, every task of that repository.
 * `subject` is the image, program, model or repository to try again.
 */
export const fault = z.object({
  kind: z.enum([
    "docker",
    "sandbox",
    "image",
    "program",
    "model_key",
    "model_credit",
    "git_token",
    "repository",
  ]),
  subject: z.string().default(""),
});
export type Fault = z.input<typeof fault>;

const DOCKER_IS_DOWN = new Set<FailureKind>([
  "cli_missing",
  "daemon_unreachable",
  "permission_denied",
  "timed_out",
]);

/** Null when Docker did answer, so that the trouble may be this task's alone. */
export function dockerFault({ kind }: Failure): Fault | null {
  return DOCKER_IS_DOWN.has(kind) ? { kind: "docker" } : null;
}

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
  /** Why the model's API refused the last call, when it would refuse any. */
  modelFault: Fault | null;
}

/** The container can be made at once, and may start only when `admitted` has given no refusal. */
export interface Opening {
  connection: Connection;
  admitted: Promise<Refusal | null>;
}

/** Decides whether a container may be launched, and what it can reach. */
export interface Gate {
  /** Changes nothing. */
  confirm: () => Promise<Refusal | null>;
  /** Only for a fresh launch. */
  open: (plan: ContainerPlan) => Promise<Opening | Refusal>;
  /** Called however the container ended, and safe to repeat. */
  close: (plan: ContainerPlan) => Promise<Traffic | null>;
}

/** Straight onto a network, with no gateway. */
export function directGate(network: string | null, confirm?: Gate["confirm"]): Gate {
  const flags = network === null ? [] : [`--network=${network}`];
  return {
    confirm: confirm ?? (() => Promise.resolve(null)),
    open: () =>
      Promise.resolve({ connection: { flags, env: {}, secretEnv: {} }, admitted: Promise.resolve(null) }),
    close: () => Promise.resolve(null),
  };
}
