import { readFileSync } from "node:fs";
import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { TomlError, parse } from "smol-toml";
import type * as z from "zod";
import { errorText } from "../log.ts";
import { type Config, configSchema } from "./schema.ts";

/** With no file, every key has its default. A file that is named must exist, since it may hold a deny list. */
export function loadConfig(file: string | undefined): Outcome<Config> {
  if (file === undefined) return succeed(configSchema.parse({}));
  try {
    return parseConfig(new TextDecoder().decode(readFileSync(file)), file);
  } catch (error) {
    return fail("failed", `cannot read ${file}: ${errorText(error)}`);
  }
}

export function parseConfig(text: string, file: string): Outcome<Config> {
  let document: unknown;
  try {
    document = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return fail(
      "failed",
      `${file}, line ${error.line}, column ${error.column}: ${syntaxMistake(error, text)}`,
    );
  }
  const config = configSchema.safeParse(document);
  if (config.success) return succeed(config.data);
  const mistakes = config.error.issues.flatMap(describe).map((mistake) => `${file}: ${mistake}`);
  return fail("failed", [...new Set(mistakes)].join("\n"));
}

function syntaxMistake({ message, line, column }: TomlError, text: string): string {
  // The rest of the message quotes the file, which may hold a token.
  const [summary = ""] = message.split("\n");
  // A pasted no-break space or curly quote looks right on screen.
  const code = text.split("\n")[line - 1]?.codePointAt(column - 1) ?? 0;
  if (code < 128) return summary;
  const name = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return `${summary} (the character there is ${name}; use plain spaces and quotes, and save as UTF-8)`;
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
