import { parseArgs } from "node:util";
import { FAULTS } from "./faults/all.ts";
import { type LiveTrial, runFaults } from "./live.ts";
import { recordedTrials } from "./recorded.ts";
import { report } from "./report.ts";
import { missesOf } from "./score.ts";

const USAGE = `Usage: scripts/lab [--recorded] [--verbose] [PART-OF-A-FAULT'S-NAME...]

  --recorded  score only test/cases/incidents.json, which needs no Docker
  --verbose   print each container's log and diagnosis`;

const { values: options, positionals: wanted } = readArguments();
if (!options.recorded) await scoreLiveFaults();
if (options.recorded || wanted.length === 0) {
  const trials = recordedTrials();
  console.log(
    report(`${trials.length} recorded cases, by the rules. The labels are model-labelled.`, trials),
  );
}

function readArguments() {
  try {
    return parseArgs({
      options: { recorded: { type: "boolean" }, verbose: { type: "boolean" } },
      allowPositionals: true,
    });
  } catch {
    return refuse(USAGE);
  }
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

async function scoreLiveFaults() {
  const faults = FAULTS.filter(({ id }) => wanted.length === 0 || wanted.some((part) => id.includes(part)));
  if (faults.length === 0)
    refuse(`No fault has such a name. They are:\n${FAULTS.map(({ id }) => id).join("\n")}`);
  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interruption.abort());

  const trials: LiveTrial[] = [];
  await runFaults(
    faults,
    {
      diagnosed(trial, logs) {
        trials.push(trial);
        console.error(
          `${missesOf(trial).length === 0 ? "right" : "MISS "} ${trial.id}: ${trial.answer.cause}`,
        );
        if (options.verbose) console.error(logs, trial.answer.evidence);
      },
      broke: ({ id }, error) => console.error(`BROKE ${id}: ${String(error)}`),
    },
    interruption.signal,
  );

  const byModel = trials.filter(({ by }) => by === "model").length;
  const model = process.env.DECKHAND_MODEL;
  const by = model ? `${byModel} by ${model} and ${trials.length - byModel} by the rules` : "by the rules";
  console.log(report(`\n${trials.length} real containers, ${by}. The labels are model-labelled.`, trials));
  if (trials.length < faults.length) {
    console.log(`${faults.length - trials.length} more did not run to a diagnosis, and are not scored.\n`);
    process.exitCode = 1;
  }
}
