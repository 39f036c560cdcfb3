import { randomBytes } from "node:crypto";
import { execa } from "execa";

export async function docker(...args: string[]) {
  return (await execa("docker", args, { timeout: 90_000 })).stdout;
}

/** A name that no other test and no container of the user's has. */
export function uniqueName(stem: string) {
  return `${stem}-${randomBytes(4).toString("hex")}`;
}

/** Stays up, and ends at once when it is asked to stop. */
export const STAY_UP = "trap 'exit 0' TERM; while :; do sleep 3600 & wait; done";

/** Runs a shell script in a busybox container that is removed, by its label, when the whole run ends. */
export async function runContainer(
  stem: string,
  script: string,
  flags: string[] = [],
  name = uniqueName(stem),
) {
  const label = `deckhand.test=${process.env.TEST_RUN}`;
  const network = flags.includes("--network") ? [] : ["--network", "none"];
  const id = await docker(
    "run",
    "-d",
    "--name",
    name,
    "--label",
    label,
    ...network,
    ...flags,
    process.env.TEST_IMAGE!,
    "sh",
    "-c",
    script,
  );
  return { name, id };
}

export async function inspect(name: string) {
  return JSON.parse(await docker("container", "inspect", name))[0];
}
