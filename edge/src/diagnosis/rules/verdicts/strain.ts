import type { ContainerState } from "@deckhand/shared/container";
import { mebibytes } from "../../../wording.ts";
import type { Finding } from "../../diagnosis.ts";
import { showsWork } from "../logs/course.ts";
import { futileCollection, lastWordOnMemory, reportedGrowth, reportsLevelUse } from "../logs/memory-trend.ts";
import { lastWords, quoteHealth, quoteLines } from "../quotes.ts";
import { runLengthMs } from "../restart-advice.ts";
import type { Scene } from "../scene.ts";

/** Shares of a limit that count as strain, by themselves and when an alert has said so. */
const MEMORY_SHARE = { alone: 0.88, alerted: 0.75 };
const CPU_SHARE = { alone: 0.85, alerted: 0.5 };
const PID_SHARE = 0.95;
const TIME_TO_LEAK_MS = 600_000;
const LINES_TO_LEAK = 8;
/** Below this quota, ordinary work alone can starve a health check. */
const TIGHT_QUOTA_CORES = 0.25;
/** These fill whatever memory they are given, and fill it again after a restart. */
const DATA_STORE = /postgres|mysql|mariadb|mongo|redis|valkey|memcached|elasticsearch|opensearch|clickhouse/i;
const SLOWNESS = /\b(?:slow|took|latency|lag|behind|overran|deadline|throttl\w{1,3})\b/i;
const PROGRESS =
  /\b\d{1,9} of \d{1,9}\b|(?<![\d/])\d{1,9}\/\d{1,9}(?![\d/])|\d ?% (?:done|complete)|\b(?:epoch|progress)\b/i;

/** A running container that is at one of its limits. */
export function strain(scene: Scene, state: ContainerState): Finding | null {
  return (
    heapThrashing(scene) ?? memoryStrain(scene, state) ?? pidStrain(scene, state) ?? cpuStrain(scene, state)
  );
}

function heapThrashing(scene: Scene): Finding | null {
  const collection = futileCollection(scene.lines);
  if (!collection) return null;
  return {
    type: "memory_pressure",
    signature: "memory-pressure",
    cause: "Its heap is full: one full garbage collection follows another and frees almost nothing.",
    evidence: quoteLines(scene, [collection, lastWords(scene)]),
    restartHelps: "likely",
    fix: "A restart empties the heap for now. Take a heap dump first to find what it retains, or raise `-Xmx`.",
    confidence: "high",
  };
}

function memoryStrain(scene: Scene, state: ContainerState): Finding | null {
  const percent = scene.stats?.memoryPercent ?? 0;
  const alerted = scene.hint?.type === "memory_pressure" || scene.hint?.type === "oom";
  if (percent < 100 * MEMORY_SHARE[alerted ? "alerted" : "alone"]) return null;
  const limit = state.limits.memoryBytes;
  const use = `${Math.round(percent)}% of ${limit ? `its ${mebibytes(limit)} memory limit` : "the host's memory"}`;
  const growth = reportedGrowth(scene.lines);
  const work = scene.lines.filter((line) => showsWork(line) && !/start|boot|load|listen/i.test(line.message));
  const hadTimeToLeak = runLengthMs(scene) >= TIME_TO_LEAK_MS || work.length >= LINES_TO_LEAK;
  const leaks =
    !DATA_STORE.test(state.image) &&
    (growth !== undefined || (hadTimeToLeak && !reportsLevelUse(scene.lines)));
  return {
    type: "memory_pressure",
    signature: "memory-pressure",
    cause: `It is using ${use}${growth ? ", and its use keeps growing" : ""}.`,
    evidence: [
      { source: "stats", text: `memory at ${use}` },
      ...quoteLines(scene, [growth, scene.suspects[0]?.line, lastWordOnMemory(scene.lines)]),
      ...quoteHealth(scene),
    ],
    restartHelps: leaks ? "likely" : "unlikely",
    fix: leaks
      ? "A restart frees what it has built up. Then look for a leak, or raise the limit."
      : "It would need as much after a restart: raise the limit, or give it fewer workers or smaller caches.",
    confidence: growth ? "high" : "medium",
  };
}

function pidStrain(scene: Scene, { limits }: ContainerState): Finding | null {
  const pids = scene.stats?.pids ?? 0;
  if (!limits.pids || pids < PID_SHARE * limits.pids) return null;
  return {
    type: "app_crash",
    signature: "processes-exhausted",
    cause: `It has ${pids} of the ${limits.pids} processes and threads that it is allowed.`,
    evidence: [
      { source: "stats", text: `${pids} PIDs of ${limits.pids}` },
      ...quoteHealth(scene),
      ...quoteLines(scene, [lastWords(scene)]),
    ],
    restartHelps: "likely",
    fix: "Find what leaks threads or leaves zombies (`init: true` reaps them), or raise `pids_limit`.",
    confidence: "medium",
  };
}

/** A program that is stuck falls silent; one that is only busy goes on logging while its check fails. */
function makesProgress({ lines }: Scene, { startedAt, uptimeMs, health }: ContainerState): boolean {
  const last = lines.findLast(showsWork);
  if (!last || !health) return false;
  const now = Date.parse(startedAt ?? "") + (uptimeMs ?? Number.NaN);
  const failingSince = now - (health.failingStreak - 1) * (health.intervalMs + health.timeoutMs);
  return (last.at ?? 0) > failingSince || (last.role === "note" && PROGRESS.test(last.message));
}

function cpuStrain(scene: Scene, state: ContainerState): Finding | null {
  const { limits, health } = state;
  const percent = scene.stats?.cpuPercent ?? 0;
  const alerted = scene.hint?.type === "cpu_throttling";
  const unhealthy = health?.status === "unhealthy";
  const cores = limits.cpuCores;
  // With no limit, a busy core is only work unless something else says otherwise.
  if (cores === null && !alerted && !unhealthy) return null;
  // One thread that spins fills one core, whatever the limit.
  const ceiling = unhealthy ? Math.min(cores ?? 1, 1) : (cores ?? 1);
  if (percent < 100 * ceiling * CPU_SHARE[alerted && cores !== null ? "alerted" : "alone"]) return null;
  const slow = scene.lines
    .slice(-10)
    .findLast((line) => line.role !== "request" && SLOWNESS.test(line.message));
  const spinning = unhealthy && !slow && !makesProgress(scene, state) && (cores ?? 1) > TIGHT_QUOTA_CORES;
  const use = `${Math.round(percent)}% of a core, ${cores === null ? "with no limit" : `against a limit of ${Math.round(cores * 100)}%`}`;
  return {
    type: "cpu_throttling",
    signature: spinning ? "cpu-spin" : "cpu-starved",
    cause: spinning
      ? `It is using ${use}, and no longer answers its health check, so it is probably stuck in a loop.`
      : `It is using ${use}${cores === null ? "" : ", so the kernel is slowing it down"}.`,
    evidence: [
      { source: "stats", text: `CPU at ${use}` },
      ...quoteHealth(scene),
      ...quoteLines(scene, [slow, lastWords(scene)]),
    ],
    restartHelps: spinning ? "likely" : "unlikely",
    fix: spinning
      ? "Restart it, then look at the last request that it took."
      : "Give it more CPU (`docker update --cpus`), or reduce the work that it does.",
    confidence: cores === null ? "low" : "medium",
  };
}
