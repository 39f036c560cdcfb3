import type { LogLine } from "@deckhand/shared/container";
import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { CONTROL_DEADLINE_MS } from "@deckhand/shared/protocol";
import { Redactor } from "@deckhand/shared/redaction";
import * as z from "zod";
import type { Config } from "../config/schema.ts";
import { errorText } from "../log.ts";

/** An alert can begin long after the failure, and the last words can come a little after the alert. */
const BEFORE_MS = 60 * 60_000;
const AFTER_MS = 2 * 60_000;
const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
const MAX_ERROR_CHARS = 200;

const entry = z.tuple(
  [
    z
      .string()
      .regex(/^\d{1,19}$/)
      .transform(BigInt),
    z.string(),
  ],
  z.unknown(),
);
const lokiAnswer = z.object({ data: z.object({ result: z.array(z.object({ values: z.array(entry) })) }) });

export interface LokiQuery {
  container: string;
  around: number;
  count: number;
}

/** The newest lines around a moment, oldest first and not yet redacted. */
export async function readRawLokiLogs(loki: Config["loki"], query: LokiQuery): Promise<Outcome<LogLine[]>> {
  if (!loki.url) return fail("not_configured", "the host's config has no url under [loki]");
  const signal = AbortSignal.timeout(CONTROL_DEADLINE_MS);
  try {
    const address = `${loki.url.replace(/\/$/, "")}/loki/api/v1/query_range?${parameters(loki.label, query)}`;
    const response = await fetch(address, { headers: headers(loki), redirect: "manual", signal });
    const body = await boundedText(response);
    if (body === null) return fail("failed", "the answer from Loki is larger than 8 MiB");
    if (response.ok) return readLines(body, query.count);
    const said = new Redactor([`PASSWORD=${loki.password ?? ""}`]).text(body.trim(), MAX_ERROR_CHARS);
    return fail("failed", `the Loki server answered ${response.status} (${said})`);
  } catch (error) {
    if (signal.aborted)
      return fail("timed_out", `the Loki server did not answer in ${CONTROL_DEADLINE_MS / 1000} s`);
    if (error instanceof SyntaxError) return fail("failed", "the answer from Loki is not JSON");
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    return fail("failed", `the Loki server is unreachable (${errorText(cause)})`);
  }
}

function parameters(label: string, { container, around, count }: LokiQuery): string {
  // Some shippers keep Docker's leading slash. A dot is the only special character that a name can hold.
  const pattern = `/?${container.replaceAll(".", "\\.")}`;
  return new URLSearchParams({
    query: `{${label}=~${JSON.stringify(pattern)}}`,
    start: nanoseconds(Math.max(0, around - BEFORE_MS)),
    end: nanoseconds(around + AFTER_MS),
    limit: String(count),
    direction: "backward",
  }).toString();
}

function nanoseconds(epochMs: number): string {
  return String(BigInt(epochMs) * 1_000_000n);
}

function headers({ tenant, username, password }: Config["loki"]): Record<string, string> {
  const credentials = Buffer.from(`${username ?? ""}:${password ?? ""}`).toString("base64");
  return {
    ...(tenant && { "X-Scope-OrgID": tenant }),
    ...((username ?? password) && { Authorization: `Basic ${credentials}` }),
  };
}

async function boundedText(response: Response): Promise<string | null> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function readLines(body: string, count: number): Outcome<LogLine[]> {
  const answer = lokiAnswer.safeParse(JSON.parse(body));
  if (!answer.success) return fail("failed", "the answer from Loki holds no log streams");
  // Each stream comes newest first, and the streams come in no order.
  const entries = answer.data.data.result
    .flatMap((stream) => stream.values.toReversed())
    .sort(([a], [b]) => Number(a - b));
  return succeed(
    entries.slice(-count).map(([nanos, text]) => ({
      at: new Date(Number(nanos / 1_000_000n)).toISOString(),
      text: text.replace(/\r?\n$/, ""),
    })),
  );
}
