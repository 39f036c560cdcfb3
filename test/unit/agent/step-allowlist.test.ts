import { stepName } from "@deckhand/shared/tasks";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { scriptedTaskHost } from "./scripted-task-host.ts";

vi.spyOn(console, "log").mockImplementation(() => {});

const TASKS = ["a1".repeat(8), "b2".repeat(8)];
const COMMIT = "c3".repeat(20);
const CONFIG = {
  profiles: {
    default: { image: "task-image", repositories: ["acme/*"], setup: "make", test: "make test" },
    report: { image: "task-image", command: ["report"], repositories: ["acme/shop"] },
  },
};

/** A command line with the only values that the edge may choose blanked out, each in the only form that it may have. */
function shapeOf(args: readonly string[]) {
  const blanked = args.map((argument) =>
    argument
      .replace(/^(--max-budget-usd=)(?:5|[0-4](?:\.\d+)?|[\d.]+e-\d+)$/, "$1USD")
      .replaceAll(/(deckhand-task-)[0-9a-f]{16}-\d{1,16}-\d{1,16}\b/g, "$1STEP")
      .replace(/\b[0-9a-f]{40}$/, "COMMIT")
      .replaceAll(/\b[0-9a-f]{16}\b/g, "TASK")
      .replace(/^(--env=REMOTE=https:\/\/github\.com\/)acme\/[\w.-]+\.git$/i, "$1REPOSITORY")
      .replace(/^(--label=deckhand\.deadline=)\d+$/, "$1TIME")
      .replace(/-slot-\d$/, "-SLOT"),
  );
  return JSON.stringify(blanked);
}

const honest = {
  task: TASKS[0]!,
  attempt: 1,
  repository: "acme/shop",
  commit: COMMIT,
  prompt: "Do it.",
  title: "A task",
  maxUsd: 1,
};
const HONEST_STEPS = ["default", "report"]
  .flatMap((profile) => [
    { kind: "work", profile },
    { kind: "work", profile, repository: null },
    { kind: "push", profile, workflowsApproved: true },
    { kind: "push", profile, workflowsApproved: false },
    { kind: "review", profile },
  ])
  .map((step, index) => ({ ...honest, number: index + 1, ...step }));

const trick = fc.oneof(
  fc.constantFrom(
    "--privileged",
    "-v=/:/host",
    "$(id)",
    "../../escape",
    "a,type=bind,source=/",
    "a\nb",
    "a\0b",
    "constructor",
    "__proto__",
    "",
  ),
  fc.constantFrom(
    "acme/..",
    "acme/shop/../../other/secret",
    "other/secret",
    "acme/shop --upload-pack=id",
    "acme/shop\n",
    "https://git.test/acme/shop",
  ),
  fc.constantFrom(
    `${TASKS[0]},source=other`,
    `../${TASKS[0]}`,
    `${COMMIT}:refs/heads/main`,
    `+${COMMIT}`,
    -1,
    1e21,
  ),
  fc.string(),
  fc.jsonValue({ maxDepth: 1 }),
);
const FIELDS = [
  "task",
  "attempt",
  "number",
  "profile",
  "repository",
  "commit",
  "prompt",
  "title",
  "maxUsd",
  "workflowsApproved",
  "kind",
];
const UNKNOWN_FIELDS = ["image", "command", "env", "mounts", "isolated"];
const stepFrame = fc
  .tuple(
    fc.constantFrom(...HONEST_STEPS),
    fc.record({
      task: fc.constantFrom(...TASKS),
      attempt: fc.integer({ min: 1 }),
      maxUsd: fc.double({ min: 1e-9, max: 1e9, noNaN: true }),
    }),
    fc.dictionary(fc.constantFrom(...FIELDS, "repository", "repository", ...UNKNOWN_FIELDS), trick, {
      maxKeys: 2,
    }),
  )
  .map((parts) => frameOf(Object.assign({}, ...parts)));
const keepFrame = fc.record({
  type: fc.constant("keep"),
  steps: fc.array(trick, { maxLength: 2 }),
  workspaces: fc.array(trick, { maxLength: 2 }),
});

function frameOf(step: any) {
  const isNameable = [step.task, step.attempt, step.number].every((part) => typeof part !== "object");
  return { type: "step", id: isNameable ? stepName(step) : "nameless", step };
}

test("no step or keep frame yields a command line that honest ones do not", async () => {
  const reference = scriptedTaskHost(CONFIG);
  for (const step of HONEST_STEPS)
    expect(await reference.run(frameOf(step))).toMatchObject({ ending: "done" });
  await reference.keep([]);
  const permitted = new Set(reference.runs.map(shapeOf));
  const verbs = new Set(reference.runs.map(([verb]) => verb));
  expect(verbs).toEqual(
    new Set(["container", "network", "exec", "create", "cp", "start", "wait", "logs", "ps", "rm", "volume"]),
  );
  for (const args of reference.runs.filter(([verb]) => verb === "create")) {
    expect(args).toEqual(
      expect.arrayContaining(["--cap-drop=ALL", "--user=1000:1000", "--pull=never", "task-image"]),
    );
    expect(
      args.filter((flag) => /^(?:--privileged|--volume|-v|--mount=(?!type=volume,))/.test(flag)),
    ).toEqual([]);
  }

  let launches = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(stepFrame, { minLength: 1, maxLength: 4 }), keepFrame, async (steps, keep) => {
      const host = scriptedTaskHost(CONFIG);
      for (const frame of [...steps, keep]) await host.run(frame);
      for (const args of host.runs) expect(permitted.has(shapeOf(args)), args.join(" ")).toBe(true);
      launches += host.runs.filter(([verb]) => verb === "create").length;
    }),
    { seed: 20261226, numRuns: 120 },
  );
  expect(launches).toBeGreaterThan(100);
});
