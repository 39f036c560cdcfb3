import { once } from "node:events";
import { realpathSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { execa } from "execa";

/** Where the test's own Node is inside, out of the install script's sight. */
export const HIDDEN_NODE = "/srv/node/bin/node";

// The copy-on-write layer is in memory and in a mount namespace, so nothing reaches this machine's disk.
const BOOT = `set -eu
cd "$1"; mount -t tmpfs none layer; cd layer; mkdir changes work root
mount -t overlay -o lowerdir=/,upperdir=changes,workdir=work none root
mount -t proc none root/proc; mount -t tmpfs -o mode=755 none root/run; mount --rbind /dev root/dev
touch root/run/docker.sock; mount --bind "$2" root/run/docker.sock
mkdir -p root/srv/node; mount --bind -o ro "$3" root/srv/node
rm -f root/usr/bin/node root/usr/local/bin/node root/bin/node
echo Test-Host.example.com >/proc/sys/kernel/hostname
ip link set lo up
"$3/bin/node" --eval "$4" &
wait`;

/**
 * A copy of this machine with no Node, its own users, processes and network, and the tests' Docker engine.
 * Its loopback leads to these ports of ours, and nothing else is reachable.
 */
export async function startThrowawayRoot(ports: number[]) {
  // Not the system's temporary folder, which may be too deep for a socket's path.
  const folder = await mkdtemp("/tmp/deckhand-root-");
  await execa("mkdir", [join(folder, "layer")]);
  const relays = ports.map((port) =>
    createServer((inside) => {
      const outside = connect(port, "127.0.0.1");
      inside.on("error", () => outside.destroy()).pipe(outside);
      outside.on("error", () => inside.destroy()).pipe(inside);
    }).listen(join(folder, String(port))),
  );
  const relay = `Promise.all(${JSON.stringify(ports)}.map((port) => new Promise((done) => net.createServer((client) => {
    const server = net.connect("${folder}/" + port);
    for (const [from, to] of [[client, server], [server, client]]) from.on("error", () => to.destroy()).pipe(to);
  }).listen(port, "127.0.0.1", done)))).then(() => console.log("up"))`;
  const socket = process.env.DOCKER_HOST?.replace("unix://", "") || "/var/run/docker.sock";
  const nodeFolder = dirname(dirname(realpathSync(process.execPath)));
  const namespaces = ["--mount", "--net", "--uts", "--pid", "--fork", "--kill-child"];
  const boot = ["sh", "-c", BOOT, "sh", folder, socket, nodeFolder, relay];
  const machine = execa("setpriv", ["--pdeathsig", "KILL", "unshare", ...namespaces, ...boot], {
    reject: false,
  });
  await Promise.race([
    once(machine.stdout, "data"),
    machine.then(({ stderr }) => Promise.reject(new Error(`The throwaway root did not start: ${stderr}`))),
  ]);
  const enter = ["mnt:mount", "net:net", "uts:uts", "pid_for_children:pid"].map((pair) => {
    const [file, flag] = pair.split(":");
    return `--${flag}=/proc/${machine.pid}/ns/${file}`;
  });

  /** Runs a script there as root. It never throws: read `exitCode`. */
  const sh = (script: string, input = "") =>
    execa("nsenter", [...enter, "chroot", join(folder, "layer/root"), "sh", "-c", script], {
      env: { PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", HOME: "/nonexistent" },
      extendEnv: false,
      input,
      all: true,
      reject: false,
    });
  return {
    sh,
    /** What a script that must succeed prints. */
    read: async (script: string, input?: string) => {
      const { failed, stdout, all } = await sh(script, input);
      if (failed) throw new Error(`${script} failed: ${all}`);
      return stdout;
    },
    stop: async () => {
      machine.kill("SIGKILL");
      await machine;
      for (const server of relays) server.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
export type ThrowawayRoot = Awaited<ReturnType<typeof startThrowawayRoot>>;
