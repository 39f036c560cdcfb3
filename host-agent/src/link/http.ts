import { STANDING_PATH, type Standing, standing } from "@deckhand/shared/enrolment";
import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { AGENT_PATH, CONTROL_DEADLINE_MS } from "@deckhand/shared/protocol";
import * as z from "zod";
import type { EdgeAddress } from "../config/edge-address.ts";
import { errorText } from "../log.ts";

const refusal = z.object({ error: z.object({ message: z.string() }) });

/** The edge's address as people write it. */
export function webAddress({ url }: EdgeAddress): string {
  return url.href.slice(0, -AGENT_PATH.length).replace(/^ws/, "http");
}

export function askStanding(edge: EdgeAddress): Promise<Outcome<Standing>> {
  return askEdge(edge, STANDING_PATH, standing);
}

/** One request beside the socket. It never throws, and `refused` means only that the edge does not take the token. */
export async function askEdge<Answer>(
  edge: EdgeAddress,
  path: string,
  answer: z.ZodType<Answer>,
  body?: object,
): Promise<Outcome<Answer>> {
  const address = webAddress(edge);
  try {
    const response = await fetch(address + path, {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: { authorization: `Bearer ${edge.token}`, "content-type": "application/json" },
      redirect: "manual",
      signal: AbortSignal.timeout(CONTROL_DEADLINE_MS),
    });
    const json: unknown = await response.json().catch(() => undefined);
    const parsed = answer.safeParse(json);
    if (response.ok && parsed.success) return succeed(parsed.data);
    const reason = refusal.safeParse(json).data?.error.message;
    if (!reason)
      return fail("failed", `${address} answered HTTP ${response.status}, and not as Deckhand does`);
    return fail(response.status === 401 ? "refused" : "failed", reason.replaceAll(/\p{Cc}/gu, " "));
  } catch (error) {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    return fail("offline", `${address} does not answer (${errorText(cause) || errorText(error)})`);
  }
}
