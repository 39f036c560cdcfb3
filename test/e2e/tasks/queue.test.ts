import { readFile } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { startDeckhand } from "../../support/deckhand.ts";
import { eventually } from "../../support/eventually.ts";
import { REPOSITORY } from "../../support/github-world.ts";
import { change, connectScriptedHost, profile, verdictOn } from "../../support/scripted-host.ts";
import { addTask, taskWhen } from "../../support/task-scenes.ts";
import { startTelegram } from "../../support/telegram-stand-in.ts";

async function scene(offer: object = {}, env: Record<string, string> = {}) {
  const deckhand = await startDeckhand({ env });
  onTestFinished(async () => {
    await deckhand.stop();
  });
  const restart = async () => {
    await deckhand.stop();
    Object.assign(deckhand, await startDeckhand({ env, data: deckhand.data }));
  };
  return { deckhand, restart, host: await connectScriptedHost(deckhand, "builder", offer) };
}

test("the queue keeps to a host's capacity and to its order, and a silent host keeps its task", async () => {
  const { deckhand, host } = await scene({ capacity: 1 });
  const [first, second, third] = [await addTask(deckhand), await addTask(deckhand), await addTask(deckhand)];
  const step = await host.next(first, "work");
  await taskWhen(deckhand, third, /free slot/);
  expect(host.stepsOf(second)).toEqual([]);

  host.disconnect();
  await taskWhen(deckhand, first, /builder is offline/);
  const other = await connectScriptedHost(deckhand, "other", { capacity: 1 });
  other.answer(step, { output: "from the wrong host" });
  other.answer(await other.next(second, "work"));
  await other.next(third, "work");
  expect(other.stepsOf(first)).toEqual([]);

  await host.connect();
  host.answer(step, { output: "done", costUsd: 1 });
  host.answer(step, { output: "again", costUsd: 1 });
  await eventually(() => host.kept.steps.length === 0 && host.kept.workspaces.length === 0);
  expect(await taskWhen(deckhand, first, "succeeded")).toMatchObject({ output: "done", costUsd: 1 });
});

test("steps at once cannot overspend the day, and what is spent outlives a restart", async () => {
  const profiles = [profile({ maxUsd: 4 }), profile({ name: "free" })];
  const { deckhand, host, restart } = await scene({ profiles }, { DECKHAND_TASK_DAILY_USD: " $10 " });
  const ids = [];
  for (let made = 0; made < 4; made++) ids.push(await addTask(deckhand, { profile: "Default" }));
  const running = [await host.next(ids[0]!, "work"), await host.next(ids[1]!, "work")];
  await taskWhen(deckhand, ids[2]!, /Waiting for running tasks/);
  for (const step of running) host.answer(step, { costUsd: 4 });
  const last = await host.next(ids[2]!, "work");
  expect([...running, last].map(({ maxUsd }) => maxUsd)).toEqual([4, 4, 2]);
  host.answer(last, { costUsd: 2.01 });
  await taskWhen(deckhand, ids[3]!, /The day's \$10\.00 is spent/);

  await restart();
  await host.connect();
  await host.next(await addTask(deckhand, { profile: "free" }), "work");
  expect(host.stepsOf(ids[3]!)).toEqual([]);
});

test("a step that is cancelled or killed counts its limit against the day, and shows no cost", async () => {
  const { deckhand, host } = await scene(
    { profiles: [profile({ maxUsd: 4 })] },
    { DECKHAND_TASK_DAILY_USD: "9" },
  );
  const refused = await addTask(deckhand);
  host.answer(await host.next(refused, "work"), { ending: "failed", reason: "docker unavailable" });
  const [cancelled, killed] = [await addTask(deckhand), await addTask(deckhand)];
  await host.next(cancelled, "work");
  await deckhand.api("POST", `/api/tasks/${cancelled}/cancel`);
  host.answer(await host.next(killed, "work"), {
    ending: "failed",
    reason: "time limit 30min exceeded",
    isCostUnknown: true,
  });
  expect((await host.next(await addTask(deckhand), "work")).maxUsd).toBe(1);
  expect((await taskWhen(deckhand, killed, "failed")).costUsd).toBeNull();
});

test("an interrupted task is queued again with its work, until its attempts are used", async () => {
  const { deckhand, host } = await scene({}, { DECKHAND_TASK_ATTEMPTS: "2" });
  const id = await addTask(deckhand);
  for (const attempt of [1, 2]) {
    const step = await host.next(id, "work");
    expect([step.attempt, host.kept.workspaces]).toEqual([attempt, [id]]);
    host.answer(step, { ending: "interrupted", reason: "the engine restarted" });
  }
  expect((await taskWhen(deckhand, id, "failed")).reason).toContain("2 attempts");
  await deckhand.api("POST", `/api/tasks/${id}/retry`);
  expect((await host.next(id, "work")).id).toBe(`deckhand-task-${id}-3-1`);
});

test("what follows each result", async () => {
  const { deckhand, host } = await scene({}, { DECKHAND_TASK_ROUNDS: "2" });
  const start = async (result: object) => {
    const id = await addTask(deckhand, { repository: "https://github.com/Example/Shop.git" });
    host.answer(await host.next(id, "work"), { change: change(id), ...result });
    return id;
  };
  const reviewed = async (result: (step: any) => object) => {
    const id = await start({});
    host.answer(await host.next(id, "push"));
    const review = await host.next(id, "review");
    host.answer(review, result(review));
    return id;
  };
  const failure = async (id: string) => (await taskWhen(deckhand, id, "failed")).reason;

  const failingTests = { test: { passed: false, output: "expected 2, got 3" } };
  const tested = await start(failingTests);
  const again = await host.next(tested, "work");
  expect(again.prompt).toContain("expected 2, got 3");
  host.answer(again, { change: change("second"), ...failingTests });
  host.answer(await host.next(tested, "push"));
  expect(await failure(tested)).toContain("The tests still fail after 2 rounds.");

  const late = await start({ ending: "failed", reason: "time limit 30min exceeded" });
  host.answer(await host.next(late, "push"));
  expect(await taskWhen(deckhand, late, "failed")).toMatchObject({
    reason: "time limit 30min exceeded",
    branch: `deckhand/${late}`,
  });

  const unpushed = await start({});
  host.answer(await host.next(unpushed, "push"), { ending: "failed", reason: "permission denied" });
  expect(await failure(unpushed)).toBe("The push failed: permission denied");

  for (const noPass of [
    () => ({}),
    () => verdictOn(change("another commit"), "confirmed"),
    (step: any) => ({ ...verdictOn(step, "confirmed"), ending: "failed", reason: "it crashed" }),
  ]) {
    expect(await failure(await reviewed(noPass))).toContain("The review gave no verdict");
  }

  const stubborn = await reviewed((step) => verdictOn(step, "refuted"));
  host.answer(await host.next(stubborn, "work"), { change: change(stubborn, { pushed: true }) });
  expect(await failure(stubborn)).toContain("then changed nothing");

  const confirmed = await reviewed((step) => verdictOn(step, "confirmed"));
  expect((await taskWhen(deckhand, confirmed, "succeeded")).reason).toContain("No pull request was opened");
});

test("requests are checked, and none acts twice", async () => {
  const { deckhand, host } = await scene();
  for (const [body, message] of [
    [{ title: " ", prompt: "x" }, "title: it is empty"],
    [{ title: "x", prompt: "x".repeat(100_001) }, "at most 100000 characters"],
    [{ title: "x", prompt: "x", repository: "--upload-pack=x/y" }, "owner/name"],
  ] as const) {
    expect(await deckhand.api("POST", "/api/tasks", body)).toMatchObject({
      status: 400,
      body: { error: { message: expect.stringContaining(message) } },
    });
  }
  expect(
    (await deckhand.api("POST", "/api/tasks", { title: "x", prompt: "x" }, deckhand.alertToken)).status,
  ).toBe(403);
  expect(await addTask(deckhand, { key: "k" })).toBe(await addTask(deckhand, { key: "k" }));

  const id = await addTask(deckhand, { repository: "example/other", profile: null });
  const { revision } = await taskWhen(deckhand, id, "held");
  host.offer({ profiles: [profile({ repositories: [REPOSITORY, "Example/*"] })] });
  expect((await deckhand.api("POST", `/api/tasks/${id}/confirm?revision=${revision - 1}`)).status).toBe(409);
  for (const verb of ["confirm", "cancel", "retry"]) {
    const answers = await Promise.all(
      [1, 2, 3, 4].map(() => deckhand.api("POST", `/api/tasks/${id}/${verb}`)),
    );
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
  }
});

test("overdue telemetry is told once, though Telegram is down and both ends restart, and so is its recovery", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const { deckhand, host, restart } = await scene({}, telegram.env);
  const report = (state: string) =>
    host.offer({ telemetry: { state, reason: "the collector refuses connections" } });
  telegram.faults.push(...Array.from({ length: 50 }, () => "drop" as const));
  report("broken");
  report("overdue");
  await eventually(() => telegram.faults.length < 50);
  await restart();
  telegram.faults.length = 0;
  await host.connect();
  for (const state of ["broken", "overdue", "healthy"]) report(state);
  await eventually(() => telegram.messages.length >= 2);
  expect(telegram.messages.map((text) => text.split("\n")[0])).toEqual([
    "Telemetry is broken on builder",
    "Telemetry works again on builder",
  ]);
  const log = await readFile(`${deckhand.data}/deckhand.log`, "utf8");
  expect(log).toContain("a notification will be tried again");
  expect(log).not.toContain(telegram.env.DECKHAND_TELEGRAM_TOKEN);
});
