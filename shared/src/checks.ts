import * as z from "zod";
import type { FailureKind } from "./outcome.ts";

export const check = z.object({
  name: z.string(),
  /** `off` is an optional part that is not set up. Only `failed` fails a doctor. */
  status: z.enum(["ok", "warn", "failed", "off"]),
  detail: z.string(),
  fix: z.string().nullable(),
});
export type Check = z.infer<typeof check>;

export const checked = {
  ok: (name: string, detail: string): Check => ({ name, status: "ok", detail, fix: null }),
  warn: (name: string, detail: string, fix: string): Check => ({ name, status: "warn", detail, fix }),
  failed: (name: string, detail: string, fix: string): Check => ({ name, status: "failed", detail, fix }),
  off: (name: string, detail: string, fix: string): Check => ({ name, status: "off", detail, fix }),
};

const MOST_SKEW_MS = 30_000;

export function allPass(checks: Check[]): boolean {
  return checks.every(({ status }) => status !== "failed");
}

/** The edge read its clock at some moment between the asking and the answer. */
export function checkClock(edgeNow: number, askedAt: number, answeredAt: number): Check {
  const aheadMs = Math.max(askedAt - edgeNow, 0) || Math.min(answeredAt - edgeNow, 0);
  const seconds = Math.round(Math.abs(aheadMs) / 1000);
  if (Math.abs(aheadMs) <= MOST_SKEW_MS) return checked.ok("clock", `within ${seconds + 1} s of the edge's`);
  return checked.failed(
    "clock",
    `${seconds} s ${aheadMs > 0 ? "ahead of" : "behind"} the edge's`,
    "Turn on time synchronisation: `sudo timedatectl set-ntp true`.",
  );
}

export function checkLines(checks: Check[]): string[] {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const indent = " ".repeat(width + 10);
  return checks.flatMap(({ name, status, detail, fix }) => {
    const mark = status === "failed" ? "FAILED" : status;
    const line = `${mark.padEnd(6)}  ${name.padEnd(width)}  ${detail.replaceAll("\n", `\n${indent}`)}`;
    return fix === null ? [line] : [line, `${indent}${status === "off" ? "" : "Fix: "}${fix}`];
  });
}

export function dockerFix(kind: FailureKind, user: string): string {
  switch (kind) {
    case "cli_missing":
      return "Install Docker: https://docs.docker.com/engine/install/";
    case "permission_denied":
      return `Add ${user} to the group that owns Docker's socket (\`sudo usermod -aG docker USER\`), and start the agent again.`;
    case "timed_out":
      return "The daemon hangs. See `journalctl -u docker`, and restart it if need be.";
    default:
      return "Start Docker (`sudo systemctl start docker`), or point DOCKER_HOST at an engine that runs.";
  }
}
