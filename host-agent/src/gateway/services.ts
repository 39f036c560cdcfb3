// The two services that the gateway fronts itself, so that their credentials stay in it.
import { errorText } from "../log.ts";
import type { Collector, Model } from "./control.ts";
import { type Exchange, endToEndHeaders, forward, refuse } from "./forward.ts";
import type { Pass } from "./grants.ts";

export const MODEL_PATH = "/model";
export const TELEMETRY_PATH = "/telemetry";

/** The key would also open the account's files and batches. */
const MODEL_ROUTES = /^(?:POST \/v1\/messages(?:\/count_tokens)?|GET \/v1\/models)$/;
const MODEL_HEADERS = /^(?:anthropic-.*|x-stainless-.*|x-app|accept(?:-encoding)?|content-.*|user-agent)$/;
const TELEMETRY_ROUTES = /^POST \/v1\/(?:metrics|logs|traces)$/;
const PROBE_DEADLINE_MS = 4000;

export function serve(exchange: Exchange, { pathname, search }: URL, pass: Pass): void {
  const { request, response } = exchange;
  const path = pathname.replace(/^\/\w+/, "");
  const route = `${request.method} ${path}`;
  if (pathname.startsWith(`${MODEL_PATH}/`) && MODEL_ROUTES.test(route))
    return callModel(exchange, path + search, pass);
  if (!pathname.startsWith(`${TELEMETRY_PATH}/`) || !TELEMETRY_ROUTES.test(route) || !pass.collector)
    return refuse(response, 404, "there is nothing at this path");
  const headers = { ...endToEndHeaders(request.headers, /^content-/), ...pass.collector.headers };
  forward(exchange, new URL(pass.collector.url + path), { headers });
}

function callModel(exchange: Exchange, path: string, { model, setKeyRejected }: Pass): void {
  const given = exchange.request.headers;
  if (!model || (given.authorization !== `Bearer ${model.token}` && given["x-api-key"] !== model.token))
    return refuse(exchange.response, 403, "this is not the token of the task in this slot");
  const headers = { ...endToEndHeaders(given, MODEL_HEADERS), "x-api-key": model.key };
  forward(exchange, new URL(model.url + path), { headers }, (answer) => {
    setKeyRejected(answer.statusCode === 401);
    if (answer.statusCode !== 401) return;
    // Claude Code takes a 401 to mean that its own token needs refreshing, and tries again for minutes.
    answer.statusCode = 400;
    answer.headers["x-should-retry"] = "false";
  });
}

/** Why the key does not work, or null. Listing the models costs nothing. */
export function tryKey({ url, key }: Model): Promise<string | null> {
  const headers = { "x-api-key": key, "anthropic-version": "2023-06-01" };
  // A proxy in front of the API may have no such route, and says 404 only to a key that it knows.
  return probe("the model's API", `${url}/v1/models`, { headers }, [404]);
}

/** Why the collector takes nothing, or null. An empty export is valid OTLP. */
export function tryCollector({ url, headers }: Collector): Promise<string | null> {
  const request = {
    method: "POST",
    headers: { ...headers, "content-type": "application/x-protobuf" },
    body: "",
  };
  return probe("the collector", `${url}/v1/metrics`, request, []);
}

async function probe(
  who: string,
  url: string,
  request: RequestInit,
  alsoFine: number[],
): Promise<string | null> {
  try {
    const answer = await fetch(url, {
      ...request,
      redirect: "manual",
      signal: AbortSignal.timeout(PROBE_DEADLINE_MS),
    });
    await answer.body?.cancel();
    return answer.ok || alsoFine.includes(answer.status) ? null : `${who} answered HTTP ${answer.status}`;
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    return `${who} could not be reached from the gateway (${errorText(cause)})`;
  }
}
