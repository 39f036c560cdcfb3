import { existsSync, readFileSync } from "node:fs";
import * as z from "zod";
import { VARIABLE_NAMES } from "../../src/settings.ts";
import { parseJson } from "../../src/parse-json.ts";
import type { DataFolder } from "./data-folder.ts";

const savedSettings = z.record(z.string(), z.union([z.string(), z.number().transform(String)]));

/** The variables that `deckhand configure` stored for `start`. */
export function readSavedSettings({ settings: file }: DataFolder): Record<string, string> {
  if (!existsSync(file)) return {};
  const saved = savedSettings.safeParse(parseJson(new TextDecoder().decode(readFileSync(file)))).data;
  if (!saved) throw new Error(`${file} must be a JSON object of texts, such as {"DECKHAND_MODEL": "name"}.`);
  const unknown = Object.keys(saved).find((name) => !VARIABLE_NAMES.includes(name));
  if (unknown)
    throw new Error(`${file}: there is no setting ${unknown}. There are ${VARIABLE_NAMES.join(", ")}.`);
  return saved;
}
