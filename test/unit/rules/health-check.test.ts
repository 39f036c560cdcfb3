import { succeed } from "@deckhand/shared/outcome";
import { expect, test } from "vitest";
import { diagnoseByRules } from "../../../edge/src/diagnosis/rules/diagnose.ts";
import { evidenceOf } from "../../lab/evidence.ts";

const atSecond = (second: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const lastOutput = "wget: can't connect to remote host (127.0.0.1): Connection refused";

test.each([
  ["while it failed", atSecond(590), "health-check-broken", "unlikely"],
  ["before it failed", atSecond(400), "unhealthy", "likely"],
  ["at no known time", null, "unhealthy", "likely"],
])("a refused check that names no port, and a request served %s", (_, at, signature, restartHelps) => {
  const health = { status: "unhealthy" as const, failingStreak: 4, lastOutput };
  const evidence = evidenceOf({ health, startedAt: atSecond(0), uptimeMs: 600_000 }, []);
  const logs = succeed({ lines: [{ at, text: "GET /cart 200 4ms" }], truncated: false });
  expect(diagnoseByRules({ ...evidence, logs })).toMatchObject({ signature, restartHelps });
});
