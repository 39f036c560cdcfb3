import { execa } from "execa";

const DEADLINE_MS = 120_000;
const PROBE_DEADLINE_MS = 10_000;

/** An engine's address for `DOCKER_HOST`, or undefined for whichever the user's environment names. */
export type EngineHost = string | undefined;

/** The variables that point the Docker CLI at an engine. A context would win over `DOCKER_HOST`. */
export function engineEnvironment(host: EngineHost): Record<string, string> {
  return host === undefined ? {} : { DOCKER_HOST: host, DOCKER_CONTEXT: "", DOCKER_TLS_VERIFY: "" };
}

/** Runs the Docker CLI for the demo, and returns what it printed. Throws when it fails. */
export async function docker(host: EngineHost, args: string[], input?: Uint8Array): Promise<string> {
  const { stdout } = await execa("docker", args, {
    env: engineEnvironment(host),
    timeout: DEADLINE_MS,
    input: input ?? "",
  });
  return stdout;
}

export async function engineAnswers(host: EngineHost): Promise<boolean> {
  const { failed } = await execa("docker", ["version", "--format", "{{.Server.Version}}"], {
    env: engineEnvironment(host),
    timeout: PROBE_DEADLINE_MS,
    killDescendants: true,
    forceKillAfterDelay: 500,
    reject: false,
  });
  return !failed;
}
