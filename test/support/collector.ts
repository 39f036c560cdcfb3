import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const COLLECTOR_TOKEN = "dummy-collector-token";

/** An OTLP/HTTP receiver. It does not listen yet. */
export function collectorStandIn() {
  const state = {
    /** While false, it breaks every connection, as a proxy does that is still starting. */
    isUp: true,
    turnedAway: 0,
    /** The exports that held something. Protobuf keeps its strings readable. */
    exports: [] as { path: string; text: string }[],
  };
  const server = createServer((request, response) => {
    const { method, url: path = "", headers } = request;
    if (!state.isUp) {
      state.turnedAway++;
      return void request.socket.destroy();
    }
    if (headers.authorization !== `Bearer ${COLLECTOR_TOKEN}`) return void response.writeHead(401).end();
    if (method !== "POST" || !/^\/v1\/(?:metrics|logs|traces)$/.test(path))
      return void response.writeHead(404).end();
    if (headers["content-type"] !== "application/x-protobuf") return void response.writeHead(415).end();
    buffer(request).then(
      (body) => {
        if (body.length > 0) state.exports.push({ path, text: body.toString("latin1") });
        response.writeHead(200, { "content-type": "application/x-protobuf" }).end();
      },
      () => response.destroy(),
    );
  });
  return Object.assign(state, { server });
}
