import { once } from "node:events";
import { type IncomingMessage, createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface LokiOptions {
  /** Makes it multi-tenant: a query without a tenant gets 401, and other tenants see nothing. */
  tenant?: string;
  /** `user:password` */
  basicAuth?: string;
}

export interface LokiStandIn {
  url: string;
  /** Stores one stream. `at` is in epoch milliseconds. */
  push: (labels: Record<string, string>, lines: { at: number; text: string }[]) => void;
  /** The LogQL of every query so far. */
  queries: string[];
  close: () => Promise<void>;
}

type Stream = { labels: Record<string, string>; entries: { nanos: bigint; text: string }[] };
type Reply = [status: number, body: string | object];

const MATCHER = /^([a-zA-Z_]\w*)(=~|=)("(?:[^"\\]|\\.)*")$/;

/** Answers `query_range` as Loki does, for stream selectors only. */
export async function startLokiStandIn(options: LokiOptions = {}): Promise<LokiStandIn> {
  const streams: Stream[] = [];
  const queries: string[] = [];

  function answer({ method, url, headers }: IncomingMessage): Reply {
    const { pathname, searchParams } = new URL(url!, "http://loki");
    if (method !== "GET" || pathname !== "/loki/api/v1/query_range") return [404, "404 page not found"];
    if (options.basicAuth && headers.authorization !== `Basic ${btoa(options.basicAuth)}`) {
      return [401, "Unauthorized"];
    }
    if (options.tenant && !headers["x-scope-orgid"]) return [401, "no org id"];
    queries.push(searchParams.get("query") ?? "");
    const visible = !options.tenant || headers["x-scope-orgid"] === options.tenant;
    return queryRange(visible ? streams : [], searchParams);
  }

  const server = createServer((request, response) => {
    const [status, body] = answer(request);
    response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    queries,
    push(labels, lines) {
      streams.push({ labels, entries: lines.map(({ at, text }) => ({ nanos: toNanos(at), text })) });
    },
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

function queryRange(streams: Stream[], parameters: URLSearchParams): Reply {
  const selects = parseSelector(parameters.get("query") ?? "");
  if (!selects) return [400, "parse error: syntax error in the stream selector"];
  const start = parseTime(parameters.get("start"), Date.now() - 3_600_000);
  const end = parseTime(parameters.get("end"), Date.now());
  if (start === undefined || end === undefined) return [400, "could not parse 'start' or 'end'"];
  if (end <= start) return [400, "end timestamp must not be before or equal to start time"];
  const limit = Number(parameters.get("limit") ?? 100);
  if (!(limit > 0 && limit <= 5000)) return [400, "max entries limit per query exceeded"];
  const order = parameters.get("direction")?.toLowerCase() === "forward" ? 1 : -1;

  const found = streams
    .filter((stream) => selects(stream.labels))
    .flatMap((stream) => stream.entries.map((entry) => ({ ...entry, stream })))
    .filter(({ nanos }) => nanos >= start && nanos < end)
    .sort((a, b) => order * Number(a.nanos - b.nanos))
    .slice(0, limit);
  // Lines are in order within a stream, and not across streams.
  const result = [...Map.groupBy(found, (entry) => entry.stream)].map(([stream, entries]) => ({
    stream: stream.labels,
    values: entries.map(({ nanos, text }) => [String(nanos), text]),
  }));
  return [200, { status: "success", data: { resultType: "streams", result } }];
}

function parseSelector(query: string) {
  const matchers = /^\{(.+)\}$/.exec(query)?.[1]?.split(/,\s*/) ?? [""];
  try {
    const tests = matchers.map((matcher) => {
      const [, label, operator, quoted] = MATCHER.exec(matcher)!;
      const wanted: string = JSON.parse(quoted!);
      const pattern = operator === "=~" ? new RegExp(`^(?:${wanted})$`) : undefined;
      return (labels: Stream["labels"]) => pattern?.test(labels[label!] ?? "") ?? labels[label!] === wanted;
    });
    return (labels: Stream["labels"]) => tests.every((test) => test(labels));
  } catch {
    return undefined;
  }
}

/** Up to ten digits are seconds and more are nanoseconds, so milliseconds silently mean 1970. */
function parseTime(text: string | null, fallbackMs: number) {
  if (text === null) return toNanos(fallbackMs);
  if (/^\d+$/.test(text)) return BigInt(text) * (text.length <= 10 ? 1_000_000_000n : 1n);
  return Number.isNaN(Date.parse(text)) ? undefined : toNanos(Date.parse(text));
}

function toNanos(epochMs: number) {
  return BigInt(epochMs) * 1_000_000n;
}
