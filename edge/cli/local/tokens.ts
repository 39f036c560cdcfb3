import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import * as z from "zod";
import { readRecord, writeRecord } from "./data-folder.ts";
import type { StartSettings } from "./start-settings.ts";

const tokens = z.object({ operatorToken: z.string().min(16), alertToken: z.string().min(16) });
export type Tokens = z.infer<typeof tokens>;

/** The environment's tokens where it sets them, and otherwise the folder's, which are made once. */
export function ensureTokens({ data, edge }: StartSettings): Tokens {
  if (!existsSync(data.tokens))
    writeRecord(data.tokens, { operatorToken: newToken(), alertToken: newToken() });
  const stored = readRecord(data.tokens, tokens);
  // New ones would silently lock out every alert sender.
  if (!stored) throw new Error(`${data.tokens} is damaged. Restore it, or delete it to get new tokens.`);
  return {
    operatorToken: edge.operatorToken ?? stored.operatorToken,
    alertToken: edge.alertToken ?? stored.alertToken,
  };
}

export function newToken(): string {
  return randomBytes(32).toString("hex");
}
