import { once } from "node:events";
import { type IncomingMessage, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** `drop` closes the connection with no answer. */
export type Reply = { status?: number; headers?: Record<string, string>; body: unknown } | "drop";

export async function serveJson(answer: (request: IncomingMessage, body: string) => Reply | Promise<Reply>) {
  const server = createServer(async (request, response) => {
    const reply = await answer(request, await text(request));
    if (reply === "drop") return void response.destroy();
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(JSON.stringify(reply.body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
