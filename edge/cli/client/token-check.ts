import { networkReason, refusalIn } from "./api-client.ts";

const DEADLINE_MS = 10_000;

export type TokenAnswer = { verdict: "accepted" | "refused" } | { verdict: "no_answer"; reason: string };

// An empty body stores nothing, and is looked at only once the token has passed.
const TRIALS = {
  operator: { path: "/api/hosts", request: {}, accepted: 200 },
  alert: { path: "/api/alerts", request: { method: "POST", body: "{}" }, accepted: 400 },
} as const;

/** Asks the edge whether it takes a token, and changes nothing. */
export async function tryToken(url: string, kind: keyof typeof TRIALS, token: string): Promise<TokenAnswer> {
  const { path, request, accepted } = TRIALS[kind];
  try {
    const response = await fetch(new URL(path, url), {
      ...request,
      headers: { authorization: `Bearer ${token}` },
      redirect: "manual",
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const text = await response.text();
    if (response.status === accepted) return { verdict: "accepted" };
    const reason = refusalIn(text);
    if (reason && [401, 403].includes(response.status)) return { verdict: "refused" };
    return { verdict: "no_answer", reason: reason ?? `HTTP ${response.status}, and not from Deckhand` };
  } catch (error) {
    return { verdict: "no_answer", reason: networkReason(error) };
  }
}
