import * as z from "zod";
import type { ApiClient } from "./api-client.ts";

/** A link that signs a browser in, as `name` if one is given, and then opens the page at `next`. */
export async function signinLink(api: ApiClient, next?: string, name?: string): Promise<string> {
  const query = name === undefined ? "" : `?${new URLSearchParams({ name }).toString()}`;
  const { url } = await api.call("POST", `/api/signin-links${query}`, z.object({ url: z.url() }));
  return next === undefined ? url : `${url}&next=${next}`;
}
