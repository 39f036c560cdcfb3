import { expect, test } from "vitest";
import { learnFromHistory } from "../../../edge/src/diagnosis/memory/advice.ts";

const held = (minutes: number) => ({ at: 0, outcome: "held" as const, relapsedAt: minutes * 60_000 });
const failed = { at: 0, outcome: "failed" as const, relapsedAt: null };
const finding = (restartHelps: string, fix = "Mend it."): any => ({ restartHelps, fix });

test.each([
  [[held(38), held(40), held(42)], "likely", "Restarted 3 times this week; held about 40 minutes each time."],
  [[held(5), held(300)], "likely", "Restarted 2 times this week; held between 5 minutes and 5 hours."],
  [[held(40), failed], "unlikely", "Restarted 2 times this week; held about 40 minutes, but 1 did not hold."],
  [[failed, failed], "unlikely", "Restarted 2 times this week; it never held."],
  [[held(3)], "unlikely", "Restarted once this week; held about 3 minutes."],
])("history %j overrules the evidence", (restarts, restartHelps, history) => {
  expect(learnFromHistory(finding("unknown"), restarts, null)).toMatchObject({ restartHelps, history });
});

test("an overruled fix no longer speaks for a restart", () => {
  const { fix } = learnFromHistory(
    finding("likely", "A restart should bring it back. Then trace the error."),
    [failed],
    null,
  );
  expect(fix).toBe("The last restart did not hold, so the cause needs mending. Trace the error.");
});
