import type { Context } from "hono";

export type Fields = Record<string, string | undefined>;

/** What a person typed into a form. */
export async function readForm(c: Context): Promise<Fields> {
  return Object.fromEntries(new URLSearchParams(await c.req.text()));
}
