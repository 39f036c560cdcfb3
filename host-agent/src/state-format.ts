import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceDurably } from "./durable-file.ts";
import { errorText, log } from "./log.ts";

/** Rewrites the files of a state folder. It may be cut off and run again. */
export interface StateMigration {
  number: number;
  apply: (folder: string) => void;
}

/** A folder with no `format` file has format 1. Append one here for each change to what any file in it holds. */
const MIGRATIONS: StateMigration[] = [];

/** Brings a state folder to the present format. Throws for one that this agent would misread. */
export function openStateFolder(folder: string, migrations = MIGRATIONS): void {
  const file = join(folder, "format");
  const latest = migrations.at(-1)?.number ?? 1;
  const stored = existsSync(file) ? Number(readFileSync(file, "utf8")) : undefined;
  if (stored !== undefined && !(stored >= 1 && stored <= latest))
    throw new Error(
      `its file "format" does not say 1 to ${latest}, so it is a newer agent's. Upgrade this one`,
    );
  for (const { number, apply } of migrations.filter((each) => each.number > (stored ?? 1))) {
    apply(folder);
    replaceDurably(file, `${number}\n`);
  }
  try {
    if (!existsSync(file)) replaceDurably(file, `${latest}\n`);
  } catch (error) {
    // An agent with a full disk can still say what is wrong.
    log("warn", "the state folder cannot be written", { error: errorText(error) });
  }
}
