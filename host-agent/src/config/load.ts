import { readFileSync } from "node:fs";
import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { TomlError, parse } from "smol-toml";
import type * as z from "zod";
import { errorText } from "../log.ts";
import { type Config, configSchema } from "./schema.ts";

/** With no file, every key has its default. A file that is named must exist, since it may hold a deny list. */
export function loadConfig(file: string | undefined): Outcome<Config> {
  if (file === undefined) return succeed(configSchema.parse({}));
  let document: unknown;
  try {
    document = parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    if (!(error instanceof TomlError)) return fail("failed", `cannot read ${file}: ${errorText(error)}`);
    // The rest of the message quotes the file, which may hold a token.
    return fail(
      "failed",
      `${file}, line ${error.line}, column ${error.column}: ${error.message.split("\n")[0]}`,
    );
  }
  const config = configSchema.safeParse(document);
  if (config.success) return succeed(config.data);
  const mistakes = config.error.issues.flatMap(describe).map((mistake) => `${file}: ${mistake}`);
  return fail("failed", [...new Set(mistakes)].join("\n"));
}

function describe(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== "unrecognized_keys") return [`${keyName(issue.path)}: expected ${issue.message}`];
  return issue.keys.map((key) => `unknown key ${keyName([...issue.path, key])}: expected ${issue.message}`);
}

function keyName(path: PropertyKey[]): string {
  return path
    .map((part) => (typeof part === "number" ? `, item ${part + 1}` : `.${String(part)}`))
    .join("")
    .slice(1);
}
