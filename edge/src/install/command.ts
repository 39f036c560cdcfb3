import { Refusal } from "../api/refusal.ts";

export const SCRIPT_PATH = "/install.sh";

/** The line to paste on a host. With no flags, it upgrades. */
export function installCommand(origin: string, flags?: string): string {
  const address = shellSafe(origin) + SCRIPT_PATH;
  // Shells expand the brackets of an IPv6 address.
  const word = address.includes("[") ? `'${address}'` : address;
  return `curl -fsSL ${word} | sh${flags ? ` -s -- ${flags}` : ""}`;
}

/** The origin may come from a request's Host header, and goes into a script that runs as root. */
export function shellSafe(origin: string): string {
  if (/^https?:\/\/[\w.:[\]-]+$/.test(origin)) return origin;
  throw new Refusal(400, "invalid", "This address cannot go in a script. Set DECKHAND_PUBLIC_URL.");
}
