import * as http from "node:http";
import * as https from "node:https";
import { pipeline } from "node:stream";

const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|upgrade|host)$/;

export interface Exchange {
  request: http.IncomingMessage;
  response: http.ServerResponse;
}

/** Streams a request to `target`, and its answer back. It follows no redirect. */
export function forward(
  { request, response }: Exchange,
  target: URL,
  options: http.RequestOptions,
  onAnswer?: (answer: http.IncomingMessage) => void,
): void {
  const client = target.protocol === "https:" ? https : http;
  const upstream = client.request(target, { method: request.method, ...options }, (answer) => {
    onAnswer?.(answer);
    response.writeHead(answer.statusCode ?? 502, endToEndHeaders(answer.headers));
    pipeline(answer, response, () => {});
  });
  upstream.on("error", (error: NodeJS.ErrnoException) => {
    if (response.headersSent) response.destroy();
    else refuse(response, 502, `${target.host} could not be reached (${error.code ?? error.message})`);
  });
  response.on("close", () => upstream.destroy());
  request.pipe(upstream);
}

export function endToEndHeaders(headers: http.IncomingHttpHeaders, wanted = /./): http.OutgoingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => wanted.test(name) && !HOP_BY_HOP.test(name)),
  );
}

/** In the Messages API's form of an error, which Claude Code shows and which any other reader can follow. */
export function refuse(response: http.ServerResponse, status: number, why: string): void {
  const error = { type: "gateway_error", message: `Deckhand's gateway: ${why}` };
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": String(status >= 500) });
  response.end(JSON.stringify({ type: "error", error }));
}
