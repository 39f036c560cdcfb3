import { withDeadline } from "../deadline.ts";
import type { Failure } from "./notice.ts";

const DEADLINE_MS = 10_000;
const LONGEST_ASKED_WAIT_MS = 3_600_000;

export interface Answer {
  status: number;
  text: string;
  retryAfterSeconds: number;
}

/** Null when there was no answer. The error is dropped, since it may quote the URL, which holds a secret. */
export function postJson(
  url: string | URL,
  body: string,
  { headers = {}, waitsMs = 0 }: { headers?: Record<string, string>; waitsMs?: number } = {},
): Promise<Answer | null> {
  return withDeadline(DEADLINE_MS + waitsMs, async (signal) => {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "deckhand", ...headers },
      body,
      redirect: "manual",
      signal,
    });
    const retryAfter = response.headers.get("retry-after") ?? "";
    return {
      status: response.status,
      text: await response.text(),
      retryAfterSeconds: Number(retryAfter) || (Date.parse(retryAfter) - Date.now()) / 1000,
    };
  }).catch(() => null);
}

export function unanswered(who: string): Failure {
  return { outcome: "try_again", reason: `${who} gave no answer` };
}

export function failureOf({ status, retryAfterSeconds }: Answer, reason: string): Failure {
  if (status < 500 && status !== 429 && status !== 408) return { outcome: "refused", reason };
  if (!(retryAfterSeconds > 0)) return { outcome: "try_again", reason };
  return { outcome: "try_again", reason, afterMs: Math.min(retryAfterSeconds * 1000, LONGEST_ASKED_WAIT_MS) };
}
