import { fail, succeed } from "@deckhand/shared/outcome";
import { inspected } from "../agent/inspected.ts";

export const NAME = "web";
const LOGS = succeed({ lines: [{ at: null, text: "[FATAL] Could not recover." }], truncated: false });

/** A container on a host that answers truly, and the true history of its runs. It begins crashed. */
export function simulatedContainer() {
  const runs = [{ from: Date.now() - 2000, to: Date.now() - 1000 }];
  const journal = new Map<string, object>();
  const { state: blank } = inspected();
  let serial = 1;
  let exists = true;

  const id = () => String(serial).padStart(64, "0");
  const isRunning = () => runs.at(-1)!.to > Date.now();
  const crash = () => (runs.at(-1)!.to = Math.min(runs.at(-1)!.to, Date.now()));
  function start(lastsMs: number) {
    crash();
    if (exists) runs.push({ from: Date.now(), to: Date.now() + lastsMs });
  }

  function state() {
    const { from, to } = runs.at(-1)!;
    const now = isRunning()
      ? { status: "running", exitCode: 0, uptimeMs: Date.now() - from, finishedAt: null }
      : { finishedAt: new Date(to).toISOString() };
    return { ...blank, id: id(), startedAt: new Date(from).toISOString(), restartRefusal: null, ...now };
  }

  const container = {
    runs,
    id,
    isRunning,
    crash,
    start,
    /** How long it stays up after a restart. */
    lastsMs: Infinity,
    replace(isRemade: boolean) {
      crash();
      serial++;
      exists = isRemade;
      start(Infinity);
    },
    report: () =>
      exists &&
      !isRunning() && {
        kind: "trouble",
        at: Date.now(),
        trouble: "crash",
        failures: 1,
        state: state(),
        logs: LOGS,
      },
    read({ tool, container: asked }: any) {
      if (tool === "docker_ps") return succeed([]);
      if (!exists || ![NAME, id()].includes(asked)) return fail("absent", "there is no such container");
      if (tool === "docker_inspect") return succeed(state());
      return tool === "docker_logs" ? LOGS : fail("failed", "nothing is measured");
    },
    restart({ id: commandId, deadline, command }: any) {
      if (!journal.has(commandId)) {
        const isDue = Date.now() <= deadline && exists && command.containerId === id();
        if (isDue) start(container.lastsMs);
        journal.set(commandId, isDue ? succeed(null) : fail("refused", "it is too late for that"));
      }
      return journal.get(commandId)!;
    },
  };
  return container;
}
