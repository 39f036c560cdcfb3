import { expect, test } from "vitest";
import { isRootOnDebian } from "../../../edge/cli/engine/debian.ts";
import { KINDS } from "../../faults/faults.ts";
import { judge, restartsIn } from "../../faults/invariants.ts";
import { runUnderFaults } from "../../faults/run.ts";

/** Only ends a hang: a run that is stuck says so itself well before. */
const DEADLINE_MS = 600_000;

// Only root can run an engine to hang and restart.
test.runIf(isRootOnDebian())(
  "one fault of each kind breaks no invariant",
  async ({ signal }) => {
    const { caused, record } = await runUnderFaults({ seed: 1, faults: KINDS.length, signal });
    const timelines: string[] = record.incidents.flatMap(({ container, timeline }) =>
      timeline.map(({ at, text }: any) => `${at} ${container}: ${text}`),
    );
    expect(
      judge(record).flatMap(({ breaches }) => breaches),
      timelines.toSorted().join("\n"),
    ).toEqual([]);
    expect(new Set(caused)).toEqual(new Set(KINDS.map(({ name }) => name)));
    expect(restartsIn(record.events)).not.toEqual([]);
  },
  DEADLINE_MS,
);
