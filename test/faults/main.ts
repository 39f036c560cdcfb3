import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { isRootOnDebian } from "../../edge/cli/engine/debian.ts";
import { judge } from "./invariants.ts";
import { report } from "./report.ts";
import { runUnderFaults } from "./run.ts";

const USAGE = `Usage: scripts/faults [--seed N] [--faults N] [--record FILE]

  --seed    chooses the faults and the workload (1)
  --faults  how many to cause (40)
  --record  where to write all that was judged, as JSON`;

const { seed, faults, record: file } = readArguments();
if (!isRootOnDebian())
  refuse("This hangs and restarts an engine of its own, which takes root on Debian or Ubuntu.");

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interruption.abort());
try {
  const { caused, record } = await runUnderFaults({
    seed,
    faults,
    signal: interruption.signal,
    tell: console.error,
  });
  if (file) await writeFile(file, JSON.stringify(record));
  console.log(`Seed: ${seed}\n${report(caused, record)}`);
  if (judge(record).some(({ breaches }) => breaches.length > 0)) process.exitCode = 1;
} catch (error) {
  if (!interruption.signal.aborted) throw error;
  process.exitCode = 130;
}

function readArguments() {
  try {
    const { values } = parseArgs({
      options: {
        seed: { type: "string", default: "1" },
        faults: { type: "string", default: "40" },
        record: { type: "string" },
      },
    });
    if (![values.seed, values.faults].every((number) => /^\d{1,9}$/.test(number))) refuse(USAGE);
    return { seed: Number(values.seed), faults: Number(values.faults), record: values.record };
  } catch {
    return refuse(USAGE);
  }
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
