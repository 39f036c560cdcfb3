import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, type Socket, connect, createServer } from "node:net";
import { join } from "node:path";
import { docker } from "./containers.ts";

export interface FaultyDocker {
  /** For `DOCKER_HOST`. */
  host: string;
  /** A hung daemon: it accepts connections and never answers, on open ones either. */
  freeze: () => Promise<void>;
  /** A dead daemon: the socket is gone, and open connections break. */
  cut: () => Promise<void>;
  /** A working daemon again. Connections that were frozen break. */
  mend: () => Promise<void>;
  close: () => Promise<void>;
  /** The request lines that have reached the engine, such as `POST /v1.41/containers/ID/restart`. */
  requests: string[];
}

/** A proxy in front of the real engine, so that a test can break Docker for its own agent and for nobody else. */
export async function startFaultyDocker(transport: "unix" | "tcp" = "unix"): Promise<FaultyDocker> {
  const engine = new URL(await docker("context", "inspect", "--format", "{{.Endpoints.docker.Host}}"));
  const upstream =
    engine.protocol === "unix:"
      ? { path: engine.pathname }
      : { host: engine.hostname, port: Number(engine.port) };
  // Not the system's temporary folder, which may be too deep for a socket's path.
  const folder = await mkdtemp("/tmp/deckhand-proxy-");
  const path = join(folder, "docker.sock");
  const sockets = new Set<Socket>();
  const requests: string[] = [];
  let frozen = false;
  let port = 0;

  const track = (socket: Socket) => {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  };

  const server = createServer({ allowHalfOpen: true }, (client) => {
    track(client);
    if (frozen) return;
    const daemon = track(connect({ ...upstream, allowHalfOpen: true }));
    client.on("data", (chunk) => requests.push(...(chunk.toString().match(/^[A-Z]+ \S+(?= HTTP)/) ?? [])));
    client.on("close", () => daemon.destroy());
    daemon.on("error", () => client.destroy());
    client.pipe(daemon).pipe(client);
  });

  const listen = async () => {
    if (server.listening) return;
    server.listen(transport === "unix" ? { path } : { host: "127.0.0.1", port });
    await once(server, "listening");
    if (transport === "tcp") port = (server.address() as AddressInfo).port;
  };

  const cut = async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const socket of sockets) socket.destroy();
    await closed;
  };

  await listen();
  return {
    host: transport === "unix" ? `unix://${path}` : `tcp://127.0.0.1:${port}`,
    requests,
    cut,
    async freeze() {
      frozen = true;
      for (const socket of sockets) socket.unpipe().pause();
      await listen();
    },
    async mend() {
      if (frozen) for (const socket of sockets) socket.destroy();
      frozen = false;
      await listen();
    },
    async close() {
      await cut();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
