import { expect, test } from "vitest";
import { withChange } from "../../../edge/src/diagnosis/change.ts";

const finding: any = {
  type: "config_error",
  signature: "missing-setting",
  cause: "It needs a setting.",
  evidence: [{ source: "logs", text: "SMTP_URL is not set" }],
  restartHelps: "unknown",
  fix: "Set it.",
};
const image = { part: "image", how: "changed", name: null, before: "shop:1", after: "shop:2" };
const removed = (name: string) => ({ part: "variable", how: "removed", name, before: null, after: null });

function explained(differences: object[], minutesLater: number, found = finding) {
  const failedAt = minutesLater * 60_000;
  const value = {
    status: "exited",
    finishedAt: new Date(failedAt).toISOString(),
    change: { at: "1970-01-01T00:00:00Z", differences },
  };
  return withChange(found, { state: { ok: true, value } } as any, failedAt + 300_000);
}

test("the cause says how long after the change it began, not when it was noticed", () => {
  expect(explained([image], 2).cause).toBe("It needs a setting; it began 2 minutes after the image changed.");
});

test("a variable that the evidence names comes first, and settles that a restart will not help", () => {
  const { cause, restartHelps } = explained([image, removed("A"), removed("$&"), removed("SMTP_URL")], 10);
  expect(cause).toContain(
    "after the variable SMTP_URL was removed, the image changed, the variable A was removed and 1 more thing changed.",
  );
  expect(restartHelps).toBe("unlikely");
});

test("a change is not blamed for trouble long after it or before it, or for a stop", () => {
  expect(explained([image], 90)).toBe(finding);
  expect(explained([image], -10)).toBe(finding);
  expect(explained([image], 1, { ...finding, signature: "stopped" }).cause).toBe(finding.cause);
});
