import type { Context, MiddlewareHandler } from "hono";
import type { AppEnv } from "../api/router.ts";

/** These record themselves: a decision may come from Telegram, and an import replaces the audit. */
const LEFT_OUT = /^(?:\/api)?\/(?:incidents|imports)\/|^\/signout$/;

/** Says what this request did, for the audit. */
export function did(c: Context<AppEnv>, text: string, path: string | null = null): void {
  c.set("deed", { text, path });
}

/** Records every change that a person made, so that a route which does not describe itself is still on record. */
export const audited: MiddlewareHandler<AppEnv> = async (c, next) => {
  await next();
  const { actor, deed } = c.var as Partial<AppEnv["Variables"]>;
  const isChange = !["GET", "HEAD"].includes(c.req.method) && !LEFT_OUT.test(c.req.path);
  if (actor !== undefined && c.res.status < 400 && (deed ?? isChange))
    c.env.audit.record(actor, deed?.text ?? `sent ${c.req.method} ${c.req.path}`, deed?.path);
};
