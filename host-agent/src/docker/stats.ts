import type { ContainerStats } from "@deckhand/shared/container";
import { type Outcome, succeed } from "@deckhand/shared/outcome";
import * as z from "zod";
import type { Container } from "./container.ts";
import { readJsonAnswer } from "./json-answer.ts";
import type { RunDocker } from "./processes.ts";

const statsAnswer = z.object({
  CPUPerc: z.string(),
  MemUsage: z.string(),
  MemPerc: z.string(),
  PIDs: z.string(),
});
const BINARY_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const UNKNOWN: ContainerStats = {
  cpuPercent: null,
  memoryBytes: null,
  memoryLimitBytes: null,
  memoryPercent: null,
  pids: null,
};

export async function sampleStats(docker: RunDocker, { state }: Container): Promise<Outcome<ContainerStats>> {
  // Docker would take over a second to print zeros.
  if (state.status !== "running" && state.status !== "paused") return succeed(UNKNOWN);
  const output = await docker(["stats", "--no-stream", "--format", "{{json .}}", state.id]);
  return output.ok ? readStats(output.value) : output;
}

export function readStats(output: string): Outcome<ContainerStats> {
  // Some versions clear the screen around the line, even into a pipe.
  const answer = readJsonAnswer(statsAnswer, output.slice(output.indexOf("{"), output.lastIndexOf("}") + 1));
  if (!answer.ok) return answer;
  const { CPUPerc, MemUsage, MemPerc, PIDs } = answer.value;
  const [memoryBytes = null, memoryLimitBytes = null] = MemUsage.split(" / ").map(bytes);
  const pids = Number(PIDs) || null;
  // An idle container really uses 0%, which its other figures vouch for.
  const isMeasured = pids !== null || memoryBytes !== null;
  return succeed({
    cpuPercent: isMeasured ? percent(CPUPerc) : percent(CPUPerc) || null,
    memoryBytes,
    memoryLimitBytes,
    memoryPercent: memoryBytes === null ? null : percent(MemPerc),
    pids,
  });
}

function percent(text: string): number | null {
  const value = Number.parseFloat(text);
  return Number.isFinite(value) ? value : null;
}

function bytes(text: string): number | null {
  const power = BINARY_UNITS.indexOf(text.replace(/^[\d.e+]+/, ""));
  return power < 0 ? null : Math.round(Number.parseFloat(text) * 1024 ** power) || null;
}
