import { timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { auth as basicCredentials } from "hono/utils/basic-auth";
import { Refusal } from "../api/refusal.ts";
import type { AppEnv } from "../api/router.ts";
import type { Settings } from "../settings.ts";
import { digest } from "../storage/ids.ts";
import { nameInHeader } from "./names.ts";

export type Role = "operator" | "alert";

export function bearerToken(c: Context): string | undefined {
  return /^bearer\s+(\S+)$/i.exec(c.req.header("authorization")?.trim() ?? "")?.[1];
}

export function roleOfToken(settings: Settings, token: string): Role | undefined {
  if (matchesSecret(settings.operatorToken, token)) return "operator";
  return matchesSecret(settings.alertToken, token) ? "alert" : undefined;
}

export function matchesSecret(secret: string | undefined, token: string): boolean {
  return (
    secret !== undefined && timingSafeEqual(Buffer.from(digest(secret)), Buffer.from(digest(token.trim())))
  );
}

/** The part of a route's definition that asks for a token. Cookies never open the API. */
export function needs(role: Role): { security: { bearer: [] }[]; middleware: MiddlewareHandler<AppEnv> } {
  return {
    security: [{ bearer: [] }],
    middleware: async (c, next) => {
      // Some senders offer only Basic. Browsers remember it, so it opens nothing else.
      const token = bearerToken(c) ?? (role === "alert" ? basicCredentials(c.req.raw)?.password : undefined);
      const held = token === undefined ? undefined : roleOfToken(c.env.settings, token);
      if (held === undefined) throw unauthorized(c.env.settings, role);
      if (held !== role)
        throw new Refusal(403, "forbidden", `This route takes the ${role} token, not the ${held} token.`);
      c.set("actor", `${nameInHeader(c) ?? held} (API)`);
      await next();
    },
  };
}

export function unauthorized(settings: Settings, role: Role): Refusal {
  const isSet = (role === "alert" ? settings.alertToken : settings.operatorToken) !== undefined;
  const message = isSet
    ? `The ${role} token is missing or wrong.`
    : `Nothing is open until the secret DECKHAND_${role.toUpperCase()}_TOKEN is set.`;
  return new Refusal(401, "unauthorized", message);
}
