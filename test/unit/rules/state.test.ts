import { fail, succeed } from "@deckhand/shared/outcome";
import { describe, expect, test } from "vitest";
import { type Evidence, NOTHING_WRONG } from "../../../edge/src/diagnosis/diagnosis.ts";
import { diagnoseByRules } from "../../../edge/src/diagnosis/rules/diagnose.ts";
import { type Facts, evidenceOf } from "../../lab/evidence.ts";

const at = (seconds: number) => new Date(Date.UTC(2026, 2, 4, 9, 0, seconds)).toISOString();

function timed(facts: Facts, lines: [seconds: number, text: string][]): Evidence {
  const stamped = lines.map(([seconds, text]) => ({ at: at(seconds), text }));
  return { ...evidenceOf(facts, []), logs: succeed({ lines: stamped, truncated: false }) };
}

const FULL_DISK = "ERROR write /data/journal: no space left on device";

test("the demo's crash quotes its fatal line first", () => {
  const fatal = "[FATAL] Could not recover connection. Shutting down.";
  const facts = { status: "exited", exitCode: 1, startedAt: at(0), finishedAt: at(1) };
  const finding = diagnoseByRules(
    timed(facts, [
      [0, "[INFO] Starting service on port 8080"],
      [1, fatal],
    ]),
  );
  expect(finding).toMatchObject({ type: "app_crash", restartHelps: "likely" });
  expect(finding.evidence[0]).toEqual({ source: "logs", text: fatal });
});

describe("runs", () => {
  test("an error from before a restart is not held against the run after it", () => {
    const facts = { startedAt: at(100), finishedAt: at(10), uptimeMs: 60_000 };
    expect(diagnoseByRules(timed(facts, [[9, FULL_DISK]])).signature).toBe(NOTHING_WRONG);
  });

  test("a loop that is caught running is explained by the run that failed", () => {
    const facts = { restartCount: 4, startedAt: at(12), finishedAt: at(10), uptimeMs: 500 };
    const finding = diagnoseByRules(
      timed(facts, [
        [9, FULL_DISK],
        [12, "INFO listening on :80"],
      ]),
    );
    expect(finding).toMatchObject({ type: "disk_pressure", restartHelps: "unlikely" });
  });

  test("a crash keeps its signature as it becomes a loop", () => {
    const once = diagnoseByRules(evidenceOf({ status: "exited", exitCode: 2 }, ["panic: boom"]));
    const again = diagnoseByRules(
      evidenceOf({ status: "restarting", exitCode: 2, restartCount: 5 }, ["panic: boom"]),
    );
    expect([once.type, again.type]).toEqual(["app_crash", "restart_loop"]);
    expect(again.signature).toBe(once.signature);
  });

  test.for([
    [1, "unlikely"],
    [7200, "likely"],
  ] as const)("after a silent run of %i s, a restart is %s to help", ([seconds, advice]) => {
    const facts = {
      status: "exited",
      exitCode: 137,
      oomKilled: true,
      startedAt: at(0),
      finishedAt: at(seconds),
    };
    expect(diagnoseByRules(timed(facts, [])).restartHelps).toBe(advice);
  });

  test("an OOM flag left from an earlier run means nothing", () => {
    const facts = { oomKilled: true, startedAt: at(10), finishedAt: at(0), uptimeMs: 3_600_000 };
    expect(diagnoseByRules(timed(facts, [])).signature).toBe(NOTHING_WRONG);
  });
});

describe("with little to go on", () => {
  const down = fail("daemon_unreachable", "Docker does not answer");
  const blind = { ...evidenceOf({}, []), state: down, logs: down };

  test("not being able to tell is not the container's absence", () => {
    const absent = fail("absent", "there is no such container");
    expect(diagnoseByRules(blind)).toMatchObject({ signature: "could-not-tell", restartHelps: "unknown" });
    expect(diagnoseByRules({ ...blind, state: absent, logs: absent }).signature).toBe("absent");
  });

  test("Loki's lines stand in for Docker's", () => {
    const loki = succeed({ lines: [{ at: at(0), text: FULL_DISK }], truncated: false });
    const finding = diagnoseByRules({ ...blind, loki });
    expect(finding.type).toBe("disk_pressure");
    expect(finding.evidence[0]).toEqual({ source: "loki", text: FULL_DISK });
  });

  test("the alert's name gives the type, with low confidence", () => {
    const alerts = [{ name: "ContainerOOMKilled", summary: "" }];
    expect(diagnoseByRules({ ...blind, alerts })).toMatchObject({ type: "oom", confidence: "low" });
  });

  test("a measurement outweighs the alert", () => {
    const facts = { alert: "ContainerHighMemory", stats: { memoryPercent: 20 } };
    expect(diagnoseByRules(evidenceOf(facts, [])).signature).toBe(NOTHING_WRONG);
  });

  test("a log that could not be read is not called empty", () => {
    const logs = fail("failed", "its logging driver cannot be read");
    const { cause } = diagnoseByRules({ ...evidenceOf({ status: "exited", exitCode: 1 }, []), logs });
    expect(cause).toContain("its logging driver cannot be read");
  });
});

test.for([
  [595, "cpu-starved"],
  [300, "cpu-spin"],
] as const)("busy and unhealthy at 600 s, with its last line at %i s, is %s", ([seconds, signature]) => {
  const health = { status: "unhealthy", failingStreak: 3, lastOutput: "Health check exceeded timeout (30s)" };
  const facts = { startedAt: at(0), uptimeMs: 600_000, health, stats: { cpuPercent: 100 } };
  expect(diagnoseByRules(timed(facts, [[seconds, "INFO report saved"]])).signature).toBe(signature);
});
