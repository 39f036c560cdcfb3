import { expect, test } from "vitest";
import { lingerMs } from "../../../host-agent/src/watch/linger.ts";
import { findMissed } from "../../../host-agent/src/watch/missed.ts";
import { isService } from "../../../host-agent/src/watch/scope.ts";
import { endingSignals } from "../../../host-agent/src/watch/signals.ts";
import { advance, newTrack } from "../../../host-agent/src/watch/track.ts";
import { isNews, stateAt, troubleOf } from "../../../host-agent/src/watch/verdict.ts";
import { ID, at, inspected, iso } from "./inspected.ts";

const EVERYTHING = { allow: ["*"], deny: [] };
const fresh = newTrack("web", at(0));

/** Reads `start@0 kill(15)@5`: each event, with its code and its second. */
function events(story: string): any[] {
  return [...story.matchAll(/(\w+)(?:\((\d+)\))?@([\d.]+)/g)].map(([, action, code = 0, second]) => ({
    action,
    id: ID,
    name: "web",
    code: Number(code),
    at: at(Number(second)),
  }));
}
const sightingsOf = (story: string, track = fresh) => advance(track, events(story)).sightings;

const threeRuns = (code: number) => `start@0 die(${code})@1 start@2 die(${code})@3 start@4 die(${code})@5`;
const looping = { policy: "always", RestartCount: 3 };

test.for<[string, string, string[], object?]>([
  ["a crash", "start@0 die(1)@100", ["crash"]],
  ["kill -9 on the host", "start@0 die(137)@100", ["crash"]],
  ["an OOM kill", "start@0 oom@99 oom@99.5 die(137)@100", ["oom"]],
  ["an OOM kill told late", "start@0 die(137)@100 oom@100.1", ["oom"]],
  ["an OOM kill with no event", "start@0 die(137)@100", ["oom"], { State: { OOMKilled: true } }],
  [
    "a child's OOM, then a crash",
    "start@0 oom@10 die(1)@100",
    ["oom", "crash"],
    { State: { OOMKilled: true } },
  ],
  ["a stop", "start@0 kill(15)@90 kill(9)@100 die(137)@100 stop@100", []],
  ["a stop with its own signal", "start@0 kill(3)@99 die(1)@100", [], { Config: { StopSignal: "SIGQUIT" } }],
  ["a long stop with any signal", "start@0 kill(10)@1 die(1)@100 stop@100.1", []],
  ["a stop in the back-off", "start@0 die(1)@100 stop@100.1", ["crash"]],
  ["a reload, then a crash", "start@0 kill(1)@99 die(1)@100", ["crash"]],
  ["a TERM that was outlived", "start@0 kill(15)@1 die(1)@100", ["crash"]],
  ["a crash after a restart", "start@0 kill(15)@1 die(0)@1 stop@1 start@2 die(1)@3", ["crash"]],
  ["unhealthy while stopping", "start@0 kill(15)@95 unhealthy@97", []],
  ["unhealthy twice", "start@0 unhealthy@5 healthy@6 unhealthy@7", ["unhealthy", "unhealthy"]],
  ["a loop", threeRuns(1), ["crash", "crash", "restart_loop"], looping],
  ["a clean loop", threeRuns(0), ["restart_loop"], looping],
  ["a job run three times by hand", threeRuns(0), []],
  [
    "a job that its policy repeats",
    "start@0 die(0)@60 start@61 die(0)@121 start@122 die(0)@182",
    [],
    looping,
  ],
  [
    "a job that succeeds at its third try",
    "start@0 die(1)@1 start@2 die(1)@3 start@4 die(0)@5",
    ["crash", "crash"],
    { policy: "on-failure", RestartCount: 2 },
  ],
])("%s", ([, story, troubles, container]) => {
  expect(sightingsOf(story).flatMap((seen) => troubleOf(seen, inspected(container)) ?? [])).toEqual(troubles);
});

test("only a client that attached before the start makes a foreground run", () => {
  const isReported = (story: string, container?: object) =>
    isService(EVERYTHING, inspected(container), sightingsOf(story).at(-1)!.before.attached);
  expect(isReported("attach@0 start@0 die(1)@9")).toBe(false);
  expect(isReported("attach@0 start@0 die(1)@9", { policy: "always" })).toBe(true);
  expect(isReported("start@0 attach@1 die(1)@9")).toBe(true);
  expect(isReported("attach@0 start@0 die(1)@1 start@2 die(1)@9")).toBe(true);
});

test("deckhand.ignore counts with any value but a no", () => {
  const isWatched = (value: string) =>
    isService(EVERYTHING, inspected({ Config: { Labels: { "deckhand.ignore": value } } }), false);
  expect(["", "true", "noisy", "False", "no", "0"].filter(isWatched)).toEqual(["False", "no", "0"]);
});

test("a stop signal is read in each form that Docker takes", () => {
  const signals = ["SIGWINCH", "quit", "10", "SIGRTMIN+3", "RTMAX-1", null];
  expect(signals.map((signal) => endingSignals(signal).at(-1))).toEqual([28, 3, 10, 37, 63, 15]);
});

test("the state is as at the failure, whether the inspect came after the next start or before the death", () => {
  const [seen] = sightingsOf("start@0 die(3)@100");
  const running = { Status: "running", ExitCode: 0 };
  const restarted = inspected({
    policy: "always",
    RestartCount: 1,
    State: { ...running, StartedAt: iso(101) },
  });
  const atFailure = { exitCode: 3, startedAt: iso(0), finishedAt: iso(100), uptimeMs: null };
  expect(stateAt(seen!, "crash", restarted.state)).toMatchObject({ ...atFailure, status: "restarting" });
  const lastKnown = inspected({ State: { ...running, FinishedAt: "0001-01-01T00:00:00Z" } });
  expect(stateAt(seen!, "crash", lastKnown.state)).toMatchObject({ ...atFailure, status: "exited" });
});

test("within a loop, a failure is news after a steady run, a start by hand, or when Docker gives up", () => {
  const isNewsAfter = (seconds: number, Status: string, RestartCount: number) =>
    isNews(
      sightingsOf(`start@0 die(1)@${seconds}`, { ...fresh, restartCount: 5 })[0]!,
      inspected({ RestartCount, State: { Status } }).state,
    );
  expect(isNewsAfter(1, "restarting", 6)).toBe(false);
  expect(isNewsAfter(40, "restarting", 6)).toBe(true);
  expect(isNewsAfter(1, "restarting", 2)).toBe(true);
  expect(isNewsAfter(1, "exited", 6)).toBe(true);
});

test("it waits for another event only where one could change the verdict", () => {
  const stories = [
    "die(1)@1",
    "oom@1 die(137)@1",
    "kill(15)@1 die(0)@1 stop@1",
    "oom@1",
    "die(137)@1",
    "kill(1)@1 die(1)@1",
  ];
  expect(stories.filter((story) => lingerMs(fresh, events(story)) > 0)).toEqual(stories.slice(3));
});

const restartedOnce = {
  policy: "always",
  RestartCount: 1,
  State: { Status: "running", ExitCode: 0, StartedAt: iso(101) },
};

test.for<[string, object, string[], object?]>([
  ["a crash", {}, ["crash"]],
  ["a crash that was dealt with", {}, [], { accountedAt: at(100) }],
  ["a crash of last week", { State: { FinishedAt: iso(-600_000) } }, [], { accountedAt: 0 }],
  ["a crash whose event is still to come", { State: { FinishedAt: iso(201) } }, []],
  ["a clean end", { State: { ExitCode: 0 } }, []],
  ["an end by TERM", { State: { ExitCode: 143 } }, []],
  ["an end by KILL", { State: { ExitCode: 137 } }, []],
  ["an OOM kill", { State: { ExitCode: 137, OOMKilled: true } }, ["oom"]],
  ["an end that its policy would have undone", { policy: "unless-stopped" }, []],
  ["a restart that could not start", { policy: "always", State: { Error: "no such device" } }, ["crash"]],
  [
    "retries used up",
    { policy: "on-failure:3", RestartCount: 3, State: { StartedAt: iso(99) } },
    ["restart_loop"],
  ],
  ["a restart by its policy", restartedOnce, ["crash"]],
  ["the same of a job that ends cleanly", restartedOnce, [], { lastExitCode: 0 }],
  ["a restart by hand", { ...restartedOnce, RestartCount: 0 }, []],
  [
    "a paused container",
    { State: { Status: "paused", Health: { Status: "unhealthy", FailingStreak: 0 } } },
    [],
  ],
])("catching up on %s", ([, facts, troubles, known]) => {
  const container = inspected(facts);
  const { sightings } = findMissed({ ...fresh, ...known }, { container, until: at(200), isNew: false });
  expect(sightings.flatMap((seen) => troubleOf(seen, container) ?? [])).toEqual(troubles);
});

test("a death that inspecting found is not seen again when its event arrives", () => {
  const { track } = findMissed(fresh, { container: inspected(), until: at(100), isNew: false });
  expect(sightingsOf("die(1)@100.1 start@101 die(2)@102", track)).toMatchObject([{ exitCode: 2 }]);
});
