import { unwatchFile, watchFile } from "node:fs";
import { messageOf } from "../terminal.ts";
import type { DataFolder } from "./data-folder.ts";
import type { Lifetime } from "./lifetime.ts";
import type { LogFile } from "./log-file.ts";
import { readStartSettings } from "./start-settings.ts";

const LOOK_EVERY_MS = 500;

/** Hands on the Worker's variables each time that `deckhand configure` changes them. */
export function followSettings(
  data: DataFolder,
  log: LogFile,
  lifetime: Lifetime,
  onChange: (variables: Record<string, string>) => void,
): void {
  lifetime.atEnd(() => unwatchFile(data.settings));
  watchFile(data.settings, { interval: LOOK_EVERY_MS }, (now, before) => {
    // It also calls once to say that there is no such file.
    if (now.mtimeMs === before.mtimeMs && now.ino === before.ino) return;
    try {
      onChange(readStartSettings().edgeVariables);
      log.report("edge", { level: "info", message: "the settings changed" });
    } catch (error) {
      log.report("edge", { level: "error", message: `the old settings stay: ${messageOf(error)}` });
    }
  });
}
