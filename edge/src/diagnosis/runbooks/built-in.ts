import type { IncidentType } from "../diagnosis.ts";
import appCrash from "./built-in/app-crash.md";
import configError from "./built-in/config-error.md";
import cpuThrottling from "./built-in/cpu-throttling.md";
import dependencyFailure from "./built-in/dependency-failure.md";
import diskPressure from "./built-in/disk-pressure.md";
import memoryPressure from "./built-in/memory-pressure.md";
import networkError from "./built-in/network-error.md";
import oom from "./built-in/oom.md";
import restartLoop from "./built-in/restart-loop.md";
import unknown from "./built-in/unknown.md";
import { readRunbook } from "./editing.ts";
import type { RunbookText } from "./runbook-store.ts";

/** One for each type, which is also its id. */
export const BUILT_IN_RUNBOOKS: Record<IncidentType, RunbookText> = {
  app_crash: readRunbook({ markdown: appCrash }),
  oom: readRunbook({ markdown: oom }),
  restart_loop: readRunbook({ markdown: restartLoop }),
  dependency_failure: readRunbook({ markdown: dependencyFailure }),
  config_error: readRunbook({ markdown: configError }),
  memory_pressure: readRunbook({ markdown: memoryPressure }),
  cpu_throttling: readRunbook({ markdown: cpuThrottling }),
  network_error: readRunbook({ markdown: networkError }),
  disk_pressure: readRunbook({ markdown: diskPressure }),
  unknown: readRunbook({ markdown: unknown }),
};
