import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { readStored, replaceDurably } from "../durable-file.ts";

/** Names this run of the agent, and notes the name for the doctor. */
export function newInstance(stateFolder: string): string {
  const instance = randomUUID();
  try {
    replaceDurably(join(stateFolder, "instance"), JSON.stringify(instance));
  } catch {
    // A full disk is when the agent is needed most. The doctor reports a folder that cannot be written.
  }
  return instance;
}

/** Of the agent that started last from this folder. */
export function lastInstance(stateFolder: string): string | undefined {
  return readStored(join(stateFolder, "instance"), z.string());
}
