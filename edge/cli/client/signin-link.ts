import * as z from "zod";
import type { ApiClient } from "./api-client.ts";

/** A link that signs a browser in, and then opens the page at `next`. */
export async function signinLink(api: ApiClient, next?: string): Promise<string> {
  const { url } = await api.call("POST", "/api/signin-links", z.object({ url: z.url() }));
  return next === undefined ? url : `${url}&next=${next}`;
}
