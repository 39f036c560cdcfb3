import { join } from "node:path";
import { execa } from "execa";

/** Points the Docker CLI at a socket that does not exist. */
export const NO_ENGINE = {
  DOCKER_HOST: `unix://${join(process.env.TEST_FOLDER!, "none.sock")}`,
  DOCKER_CONTEXT: "",
};

export async function descendantsOf(ancestor: number) {
  const all = await liveProcesses();
  const below = (pid: number): typeof all =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(ancestor);
}

export async function isAlive({ pid, command }: { pid: number; command: string }) {
  return (await liveProcesses()).some((other) => other.pid === pid && other.command === command);
}

async function liveProcesses() {
  const { stdout } = await execa("ps", ["-Aww", "-o", "pid=,ppid=,stat=,args="], { lines: true });
  return stdout
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state!.startsWith("Z"))
    .map(([pid, parent, , ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      command: args.join(" "),
    }));
}
