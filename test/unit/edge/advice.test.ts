import { expect, test } from "vitest";
import { learnFromHistory } from "../../../edge/src/diagnosis/memory/advice.ts";
import { troubleBegan } from "../../../edge/src/diagnosis/memory/onset.ts";
import { evidenceOf } from "../../lab/evidence.ts";

const held = (minutes: number) => ({ at: 0, outcome: "held" as const, relapsedAt: minutes * 60_000 });
const failed = { at: 0, outcome: "failed" as const, relapsedAt: null };
const finding = (restartHelps: string, fix = "Mend it."): any => ({ restartHelps, fix });

test.each([
  [[held(38), held(40), held(42)], "likely", "Restarted 3 times this week; held about 40 minutes each time."],
  [[held(5), held(300)], "likely", "Restarted 2 times this week; held between 5 minutes and 5 hours."],
  [[held(40), failed], "unlikely", "Restarted 2 times this week; held about 40 minutes, but 1 did not hold."],
  [[failed, failed], "unlikely", "Restarted 2 times this week; it never held."],
  [[held(3)], "unlikely", "Restarted once this week; held about 3 minutes."],
])("history %j settles a doubt", (restarts, restartHelps, history) => {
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

test.each([
  { restartHelps: "unlikely", type: "disk_pressure" },
  { restartHelps: "unknown", type: "config_error" },
  { restartHelps: "unknown", type: "restart_loop" },
])("restarts that held do not overturn $restartHelps for $type", ({ restartHelps, type }) => {
  const advice = learnFromHistory({ ...finding(restartHelps), type }, [held(600), held(600)], null);
  expect(advice).toMatchObject({ restartHelps, fix: "Mend it.", history: expect.stringContaining("held") });
});

test.each([held(600), failed])("with nothing wrong, the restart %j teaches nothing", (restart) => {
  const well = { ...finding("unlikely", "Nothing to do."), signature: "nothing-wrong" };
  expect(learnFromHistory(well, [restart], null)).toMatchObject({
    restartHelps: "unlikely",
    fix: "Nothing to do.",
  });
});

test.each([
  [{ status: "exited" }, 6000],
  [{ status: "restarting", restartCount: 3 }, 6000],
  [{ status: "running", restartCount: 1 }, 6000],
  [{ status: "running" }, 900_000],
  [{ status: "paused" }, 900_000],
  [{ health: { status: "unhealthy" as const, failingStreak: 10, intervalMs: 30_000 } }, 600_000],
  [{ status: "exited", finishedAt: null }, 900_000],
  [{ status: "exited", finishedAt: new Date(999_000).toISOString() }, 900_000],
])("a hold ends when the trouble began, however late the alert: %j", (facts, began) => {
  const { state } = evidenceOf({ finishedAt: new Date(6000).toISOString(), ...facts }, []);
  expect(state.ok && troubleBegan(state.value, 900_000)).toBe(began);
});
