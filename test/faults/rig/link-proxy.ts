import { once } from "node:events";
import { type AddressInfo, type Socket, connect, createServer } from "node:net";

export type Direction = "to the edge" | "to the agent";

/** Carries the agent's socket over loopback to wherever the edge now listens. */
export async function startLinkProxy(edgeUrl: () => string | undefined) {
  const sources = new Map<Socket, Direction>();
  let frozen: Direction[] = [];

  function carry(from: Socket, to: Socket, direction: Direction) {
    sources.set(from, direction);
    from.on("data", (chunk) => to.write(chunk)).on("error", () => {});
    from.on("close", () => {
      sources.delete(from);
      to.destroySoon();
    });
    if (frozen.includes(direction)) from.pause();
  }

  const server = createServer({ noDelay: true }, (agent) => {
    const url = edgeUrl();
    if (!url) return void agent.destroy();
    const edge = connect({ host: "127.0.0.1", port: Number(new URL(url).port), noDelay: true });
    carry(agent, edge, "to the edge");
    carry(edge, agent, "to the agent");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const drop = () => [...sources.keys()].forEach((socket) => socket.destroy());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Whatever a freeze was holding is lost. */
    drop,
    /** Holds what travels in those directions, and lets the rest flow. */
    freeze(directions: Direction[]) {
      frozen = directions;
      for (const [socket, direction] of sources) {
        if (frozen.includes(direction)) socket.pause();
        else socket.resume();
      }
    },
    stop() {
      server.close();
      drop();
    },
  };
}
