import { type Container, readContainer } from "../../../host-agent/src/docker/container.ts";

export const ID = "a".repeat(64);
const EPOCH = Date.parse("2026-01-01T00:00:00Z");
export const at = (seconds: number) => EPOCH + seconds * 1000;
export const iso = (seconds: number) => new Date(at(seconds)).toISOString();

/** A container that ran from second 0 and exited at second 100, but for what is given. */
export function inspected({ policy = "no", State, Config, HostConfig, ...rest }: any = {}): Container {
  const [Name, retries] = policy.split(":");
  const times = { StartedAt: iso(0), FinishedAt: iso(100) };
  const answer = {
    Id: ID,
    Name: "/web",
    Image: `sha256:${"b".repeat(64)}`,
    Created: iso(0),
    RestartCount: 0,
    State: { Status: "exited", ExitCode: 1, OOMKilled: false, Error: "", ...times, ...State },
    Config: { Image: "app", ...Config },
    HostConfig: {
      RestartPolicy: { Name, MaximumRetryCount: Number(retries ?? 0) },
      ReadonlyRootfs: false,
      ...HostConfig,
    },
    ...rest,
  };
  return (readContainer(JSON.stringify([answer]), at(100)) as any).value;
}
