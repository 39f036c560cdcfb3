import * as z from "zod";
import { parseJson } from "../../src/parse-json.ts";

const DEADLINE_MS = 30_000;
const DOWNLOAD_DEADLINE_MS = 3_600_000;

const refusal = z.object({ error: z.object({ message: z.string() }) });

type Method = "GET" | "POST" | "PUT" | "DELETE";

export class Forbidden extends Error {}

/** Calls Deckhand's API. Every failure is thrown as one line that a person can act on. */
export class ApiClient {
  readonly url: string;
  readonly #token: string;
  readonly #signal: AbortSignal[];

  constructor(url: string, token: string, signal?: AbortSignal) {
    this.url = url;
    this.#token = token;
    this.#signal = signal ? [signal] : [];
  }

  async call<Answer>(
    method: Method,
    path: string,
    answer: z.ZodType<Answer>,
    body?: object,
  ): Promise<Answer> {
    const parsed = answer.safeParse(parseJson(await this.text(path, method, body)));
    if (!parsed.success) throw new Error(`${this.url} did not answer ${method} ${path} as Deckhand does.`);
    return parsed.data;
  }

  async text(path: string, method: Method = "GET", body?: object): Promise<string> {
    const response = await this.#send(method, path, DEADLINE_MS, body);
    return response.text().catch((error: unknown) => this.#unreachable(error));
  }

  async download(path: string): Promise<AsyncIterable<Uint8Array> | []> {
    return (await this.#send("GET", path, DOWNLOAD_DEADLINE_MS)).body ?? [];
  }

  async #send(method: Method, path: string, deadlineMs: number, body?: object): Promise<Response> {
    const response = await fetch(new URL(path, this.url), {
      method,
      headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.any([AbortSignal.timeout(deadlineMs), ...this.#signal]),
    }).catch((error: unknown) => this.#unreachable(error));
    if (response.ok) return response;
    const reason = refusalIn(await response.text());
    const message = reason ?? `${this.url} answered ${method} ${path} with HTTP ${response.status}.`;
    throw response.status === 403 ? new Forbidden(message) : new Error(message);
  }

  #unreachable(error: unknown): never {
    throw new Error(`Deckhand does not answer at ${this.url} (${networkReason(error)}).`, { cause: error });
  }
}

/** The message of an error's body, if the text is one. */
export function refusalIn(text: string): string | undefined {
  return refusal.safeParse(parseJson(text)).data?.error.message;
}

export function networkReason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // fetch says only "fetch failed", and keeps the reason in the cause.
  return error.cause instanceof Error && error.cause.message ? error.cause.message : error.message;
}
