import { CONNECTIONS } from "./connections.ts";
import { DATABASES } from "./databases.ts";
import { LAUNCH } from "./launch.ts";
import { LIMITS } from "./limits.ts";
import { MEMORY } from "./memory.ts";
import { RUNTIMES } from "./runtimes.ts";
import { SETTINGS } from "./settings.ts";
import type { Signature } from "./signature.ts";
import { STORAGE } from "./storage.ts";
import { TLS } from "./tls.ts";

const STRENGTHS = ["root", "symptom", "vague", "hint"];

/** The first that fits a line wins: the stronger, and then the earlier here. */
export const SIGNATURES: Signature[] = [
  ...LIMITS,
  ...MEMORY,
  ...TLS,
  ...LAUNCH,
  ...DATABASES,
  ...STORAGE,
  ...CONNECTIONS,
  ...RUNTIMES,
  ...SETTINGS,
].toSorted((a, b) => STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength));

export interface Match {
  signature: Signature;
  groups: Record<string, string | undefined>;
}

export function matchSignature(message: string, among: Signature[] = SIGNATURES): Match | null {
  for (const signature of among) {
    for (const pattern of signature.patterns) {
      const found = pattern.exec(message);
      if (found) return { signature, groups: found.groups ?? {} };
    }
  }
  return null;
}
