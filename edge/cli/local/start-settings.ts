import * as z from "zod";
import { type Settings, VARIABLE_NAMES, readSettings } from "../../src/settings.ts";
import { readVariables, wholeNumber } from "../../src/variables.ts";
import { type DataFolder, dataFolder } from "./data-folder.ts";

export interface StartSettings {
  port: number;
  data: DataFolder;
  edge: Settings;
  /** The Worker's variables that the environment sets, as it sets them. */
  edgeVariables: Record<string, string>;
}

const variables = z.object({ DECKHAND_PORT: wholeNumber(0, 65_535, 8787) });

export function readStartSettings(): StartSettings {
  const edgeVariables = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value !== undefined && VARIABLE_NAMES.includes(name) ? [[name, value]] : [],
    ),
  );
  return {
    port: readVariables(variables, process.env).DECKHAND_PORT,
    data: dataFolder(),
    edge: readSettings(edgeVariables),
    edgeVariables,
  };
}
