import * as z from "zod";
import type { ApiClient } from "./api-client.ts";

const answer = z.object({
  ok: z.boolean(),
  reason: z.string().nullable(),
  title: z.string().nullable(),
  url: z.string().nullable(),
});

export async function checkBoard(api: ApiClient): Promise<z.infer<typeof answer> & { summary: string }> {
  const { ok, reason, title, url } = await api.call("GET", "/api/board", answer);
  return {
    ok,
    reason,
    title,
    url,
    summary: ok ? `${title} (${url}) has every column` : `cannot be used: ${reason}`,
  };
}
