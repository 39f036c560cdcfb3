import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fail, succeed } from "@deckhand/shared/outcome";
import { stepName } from "@deckhand/shared/tasks";
import { expect, test, vi } from "vitest";
import { newTask } from "../../support/sandbox-steps.ts";
import { scriptedTaskHost } from "./scripted-task-host.ts";

vi.spyOn(console, "log").mockImplementation(() => {});

const CONFIG = { profiles: { default: { image: "task-image", command: ["work"] } } };
const frameOf = (step: any) => ({ type: "step", id: stepName(step), step });

/** A host where the first attempt's container is left over, and the step of the second. */
function withLeftover() {
  const host = scriptedTaskHost(CONFIG);
  const first = newTask().work("Do it.");
  host.containers.set(stepName(first), stepName(first));
  return { host, leftover: stepName(first), retry: frameOf({ ...first, attempt: 2 }) };
}

test("a retry starts only once the container of the attempt before it has gone", async () => {
  const { host, leftover, retry } = withLeftover();
  const { rm } = host.answers;
  host.answers.rm = () => ((host.answers.rm = rm!), fail("failed", "its removal is already in progress"));
  const leftAtStart: boolean[] = [];
  host.answers.start = () => (leftAtStart.push(host.containers.has(leftover)), succeed(""));
  expect(await host.run(retry)).toMatchObject({ ending: "done" });
  expect(leftAtStart).toEqual([false]);
});

test.for(["ps", "rm"])(
  "a retry does not start while `docker %s` fails on what is left over",
  async (verb) => {
    const { host, retry } = withLeftover();
    host.answers[verb] = () => fail("timed_out", "Docker hung");
    expect(await host.run(retry)).toMatchObject({
      ending: "failed",
      reason: expect.stringMatching(/earlier step.*Docker hung/),
    });
    expect(host.runs.map(([each]) => each)).not.toContain("create");
  },
);

test("a disk that fails while a step runs does not cost its result, and one that has failed launches nothing", async () => {
  const host = scriptedTaskHost(CONFIG);
  const breakDiskFor = (step: any) => mkdirSync(join(host.state, "steps", `${stepName(step)}.json.new`));
  const [running, waiting] = [newTask().work("Do it."), newTask().work("Do it.")];
  host.answers.start = () => (breakDiskFor(running), succeed(""));
  expect(await host.run(frameOf(running))).toMatchObject({
    ending: "done",
    output: expect.stringContaining("Done."),
  });

  breakDiskFor(waiting);
  expect(await host.run(frameOf(waiting))).toMatchObject({ ending: "failed" });
  expect([...host.containers.keys()]).toEqual([stepName(running)]);
});
