import { type Check, check } from "@deckhand/shared/checks";
import * as z from "zod";
import type { ApiClient } from "./api-client.ts";

export async function edgeChecks(
  api: ApiClient,
  order: { only?: string[]; send?: boolean },
): Promise<Check[]> {
  return (await api.call("POST", "/api/checks", z.object({ checks: z.array(check) }), order)).checks;
}
