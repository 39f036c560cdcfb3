import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { newDataFolder } from "./deckhand.ts";
import { HIDDEN_NODE } from "./throwaway-root.ts";

/** Laid out as nodejs.org/dist is. The `node` in its archive runs the tests' own. */
export async function startNodeMirror() {
  const release = `node-v24.99.0-linux-${process.arch}`;
  const folder = await newDataFolder();
  await mkdir(join(folder, release, "bin"), { recursive: true });
  await writeFile(join(folder, release, "bin/node"), `#!/bin/sh\nexec ${HIDDEN_NODE} "$@"\n`, {
    mode: 0o755,
  });
  const tar = await execa("tar", ["-czf", "-", release], {
    cwd: folder,
    encoding: "buffer",
    stripFinalNewline: false,
  });
  const archive = Buffer.from(tar.stdout);
  const sums = [
    `${"0".repeat(64)}  node-v24.99.0-darwin-${process.arch}.tar.gz`,
    `${createHash("sha256").update(archive).digest("hex")}  ${release}.tar.gz`,
    `${"1".repeat(64)}  ${release}.tar.xz`,
  ];
  const mirror = { isTampered: false, downloads: 0 };
  const server = createServer(({ url }, response) => {
    if (url === "/latest-v24.x/SHASUMS256.txt") return void response.end(`${sums.join("\n")}\n`);
    if (url !== `/v24.99.0/${release}.tar.gz`) return void response.writeHead(404).end();
    mirror.downloads++;
    response.end(mirror.isTampered ? Buffer.concat([archive, Buffer.alloc(1)]) : archive);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return Object.assign(mirror, { port, url: `http://127.0.0.1:${port}`, close: () => server.close() });
}
