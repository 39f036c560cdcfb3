import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { AGENT_PATH } from "@deckhand/shared/protocol";
import type { Config } from "./schema.ts";

export interface EdgeAddress {
  /** The socket's own address. */
  url: URL;
  token: string;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Where to connect and with which token. The environment wins over the file. */
export function edgeAddress(file: Config["edge"], environment: NodeJS.ProcessEnv): Outcome<EdgeAddress> {
  const address = environment.DECKHAND_URL?.trim() || file.url;
  const token = environment.DECKHAND_AGENT_TOKEN?.trim() || file.token;
  if (!address)
    return fail(
      "failed",
      "no edge address: set DECKHAND_URL, or url under [edge] in the config, or run `deckhand-agent enroll`",
    );
  if (!token)
    return fail("failed", "no token: set DECKHAND_AGENT_TOKEN, or token under [edge] in the config");
  if (!/^[!-~]+$/.test(token)) {
    return fail(
      "failed",
      "the token (DECKHAND_AGENT_TOKEN or edge.token) holds a space or a character outside ASCII",
    );
  }

  const setting = "the edge address (DECKHAND_URL or edge.url)";
  const url = URL.parse(address.replace(/^http/i, "ws"));
  if (!url || !/^wss?:$/.test(url.protocol)) {
    return fail("failed", `${setting} must start with https://, wss://, http:// or ws://`);
  }
  if (url.protocol === "ws:" && !LOOPBACK.test(url.hostname)) {
    return fail(
      "refused",
      `${setting} would send the token to ${url.host} unencrypted: use https:// or wss://`,
    );
  }
  const prefix = url.pathname.replace(/\/$/, "");
  return succeed({
    url: new URL(url.origin + (prefix.endsWith(AGENT_PATH) ? prefix : prefix + AGENT_PATH)),
    token,
  });
}
