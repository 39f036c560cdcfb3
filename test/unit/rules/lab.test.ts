import { expect, test } from "vitest";
import { INCIDENT_TYPES } from "../../../edge/src/diagnosis/diagnosis.ts";
import { FAULTS } from "../../lab/faults/all.ts";
import { recordedTrials } from "../../lab/recorded.ts";
import { type Answer, type Tally, type Trial, type Truth, score } from "../../lab/score.ts";

function trial(truth: Truth, answer: Omit<Answer, "cause" | "evidence">, ...quoted: string[]): Trial {
  const evidence = quoted.map((text) => ({ source: "logs" as const, text }));
  return { id: "a case", truth, answer: { ...answer, cause: "", evidence } };
}

test("a score counts any accepted type, only the first three quotes, and unknown advice as a miss", () => {
  const { type, decisiveLine, advice } = score([
    trial(
      { accept: ["oom", "app_crash"], key: "heap", restartHelps: true },
      { type: "app_crash", restartHelps: "likely" },
      "a",
      "b",
      "the heap",
    ),
    trial(
      { accept: ["config_error"], key: "flag", restartHelps: false },
      { type: "oom", restartHelps: "unknown" },
      "a",
      "b",
      "c",
      "a flag",
    ),
    trial(
      { accept: ["unknown"], key: null, restartHelps: false },
      { type: "unknown", restartHelps: "unlikely" },
    ),
  ]);
  expect(type).toEqual({ right: 2, of: 3 });
  expect(decisiveLine).toEqual({ right: 1, of: 2 });
  expect(advice.Deckhand).toEqual({
    all: { right: 2, of: 3 },
    whereItHelps: { right: 1, of: 1 },
    whereItDoesNot: { right: 1, of: 2 },
  });
  expect(advice["Always restart"].all.right).toBe(1);
  expect(advice["Never restart"].whereItHelps.right).toBe(0);
  expect(advice["Type table, true type"].whereItDoesNot.right).toBe(1);
});

test("the lab has at least 30 faults, of every type, and controls", () => {
  const types = FAULTS.map(({ truth }) => truth.accept[0]);
  expect(new Set(types)).toEqual(new Set(INCIDENT_TYPES));
  expect(types.filter((type) => type !== "unknown").length).toBeGreaterThanOrEqual(30);
});

test("the rules meet their targets on the recorded cases", () => {
  const { type, decisiveLine, advice } = score(recordedTrials());
  const share = ({ right, of }: Tally) => right / of;
  expect(share(type)).toBeGreaterThanOrEqual(0.85);
  expect(share(decisiveLine)).toBeGreaterThanOrEqual(0.85);
  expect(share(advice.Deckhand.whereItHelps)).toBeGreaterThanOrEqual(0.8);
  expect(share(advice.Deckhand.whereItDoesNot)).toBeGreaterThanOrEqual(0.8);
});
