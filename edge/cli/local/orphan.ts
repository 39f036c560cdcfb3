import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { ApiClient } from "../client/api-client.ts";
import { messageOf, warn } from "../terminal.ts";
import { killGroup } from "./child.ts";
import { type DataFolder, readRecord, writeRecord } from "./data-folder.ts";

const runtimeRecord = z.object({
  folder: z.string(),
  // Groups 0 and 1 would mean our own, and every process.
  group: z.int().min(2),
  url: z.string(),
  operatorToken: z.string(),
});

/** Notes where the runtime is, for the next start, in case this one is killed. */
export function recordRuntime(
  data: DataFolder,
  runtime: { group: number | undefined; url: string; operatorToken: string },
): void {
  try {
    writeRecord(data.runtime, { folder: realpathSync(data.root), ...runtime });
  } catch (error) {
    warn(`deckhand: ${messageOf(error)}`);
  }
}

/** Ends a workerd that outlived its `start`: it holds the port, and nothing else stops two from sharing the state. */
export async function clearOrphan(data: DataFolder, signal: AbortSignal): Promise<void> {
  const record = readRecord(data.runtime, runtimeRecord);
  // In a copy of a folder, the record is of the original's runtime.
  if (record?.folder !== realpathSync(data.root)) return;
  const api = new ApiClient(record.url, record.operatorToken, signal);
  const answers = (): Promise<boolean> =>
    api.call("GET", "/api/hosts", z.object({ hosts: z.array(z.unknown()) })).then(
      () => true,
      () => false,
    );
  // Process ids are used again, so only an answer to our token shows that the group is still ours.
  while ((await answers()) && killGroup(record.group)) await sleep(100);
  signal.throwIfAborted();
}
