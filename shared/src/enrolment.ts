import * as z from "zod";
import { dockerStatus } from "./protocol.ts";

/** The agent posts here with the one-time token as `Authorization: Bearer`. */
export const ENROL_PATH = "/api/agent/enrolment";
/** The agent asks here, with its own token, what the edge knows of it. Unlike a socket, asking displaces nobody. */
export const STANDING_PATH = "/api/agent/standing";

export const hostName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z0-9][a-z0-9_.-]{0,62}$/,
    "a host's name is up to 63 letters, digits, dots, dashes and underscores",
  );

export const enrolRequest = z.object({
  /** Used unless the enrolment names the host. */
  name: hostName,
  /** The agent makes its token and stores it first, so that a lost answer loses nothing. */
  tokenHash: z.string().regex(/^[0-9a-f]{64}$/, "the SHA-256 of the agent's token, in hexadecimal"),
});

export const standing = z.object({
  name: z.string(),
  online: z.boolean(),
  /** Of the agent that connected last. */
  instance: z.string().nullable(),
  docker: dockerStatus,
  edgeVersion: z.string(),
  /** The edge's clock, in epoch milliseconds. */
  now: z.number(),
});
export type Standing = z.infer<typeof standing>;

export const CLONE_FIX =
  "If this machine is a copy of another, run a new install line on it with --new-identity. Otherwise stop the other agent.";
