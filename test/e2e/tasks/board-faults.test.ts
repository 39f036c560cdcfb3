import { createHmac } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { runCli, startDeckhand } from "../../support/deckhand.ts";
import { eventually } from "../../support/eventually.ts";
import { type GitHub, type Interference, startGitHub } from "../../support/github-stand-in.ts";
import { change, connectScriptedHost, profile } from "../../support/scripted-host.ts";
import { addTask, cardWhen, taskOfCard, taskWhen, tasksOfCard } from "../../support/task-scenes.ts";
import { startTelegram } from "../../support/telegram-stand-in.ts";

async function scene(env: Record<string, string> = {}) {
  const github = await startGitHub({ ownerKind: "User" });
  const telegram = await startTelegram();
  const deckhand = await startDeckhand({ env: { ...github.env, ...telegram.env, ...env } });
  onTestFinished(async () => {
    await Promise.all([deckhand.stop(), github.close(), telegram.close()]);
    expect(github.breaches).toEqual([]);
  });
  return {
    github,
    world: github.world,
    telegram,
    deckhand,
    host: await connectScriptedHost(deckhand, "builder"),
  };
}

/** Interferes until two more polls have begun, so that one has run to its end. */
async function duringAPoll(github: GitHub, interfere?: Interference) {
  const polls = () => github.operations.filter((name) => name === "Layout").length;
  const before = polls();
  github.interfere = interfere;
  await eventually(() => polls() >= before + 2);
  github.interfere = undefined;
}

const onlyOn =
  (name: string, reply: any): Interference =>
  (operation, run) =>
    operation === name ? reply : run();

test("a read that fails, or misses a card, cancels nothing", async () => {
  const { github, world, deckhand, host } = await scene();
  const card = world.addCard({ column: "Ready" });
  const id = await taskOfCard(deckhand, card);
  await cardWhen(card, "In Progress", /is working/);

  const noCards = { node: { items: { pageInfo: { hasNextPage: false, endCursor: null }, nodes: [] } } };
  const limit = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000)) };
  for (const reply of [
    "drop",
    { status: 502, body: {} },
    { status: 403, headers: { "retry-after": "1" }, body: { message: "secondary rate limit" } },
    { headers: limit, body: { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] } },
    {
      body: {
        data: { node: null },
        errors: [{ type: "NOT_FOUND", path: ["node"], message: "Could not resolve" }],
      },
    },
    { body: { data: noCards } },
  ]) {
    await duringAPoll(github, onlyOn("Cards", reply));
  }
  await duringAPoll(github, (operation, run) => {
    if (operation === "Card")
      return { body: { data: { node: null }, errors: [{ message: "Something went wrong" }] } };
    return operation === "Cards" ? { body: { data: noCards } } : run();
  });
  await host.round(id, "confirmed");
  await cardWhen(card, "In review", /has finished/);
});

test("a write whose answer is lost is not made twice, and an old sight of Ready starts nothing", async () => {
  const { github, world, deckhand, host } = await scene();
  const seen = new Set<string>();
  github.interfere = async (operation, run) => {
    const reply = await run();
    const isLost = ["Move", "AddComment", "CreatePullRequest"].includes(operation) && !seen.has(operation);
    seen.add(operation);
    return isLost ? "drop" : reply;
  };
  const card = world.addCard({ column: "Ready" });
  const { column, movedAt } = card;
  const id = await taskOfCard(deckhand, card);
  await cardWhen(card, "In Progress", /is working/);
  await host.round(id, "confirmed");
  await cardWhen(card, "In review", /has finished/);
  expect(world.pullRequests).toHaveLength(1);
  expect(card.moves).toEqual(["🚀 Ready", "In Progress", "In review"]);

  Object.assign(card, { column, movedAt });
  await duringAPoll(github);
  expect(await tasksOfCard(deckhand, card)).toMatchObject([{ status: "succeeded" }]);
  expect(host.stepsOf(id)).toHaveLength(3);
});

test("a move to Ready that was made before a hold does not confirm it", async () => {
  const { github, world, deckhand, host } = await scene();
  const card = world.addCard({ column: "Ready" });
  const id = await taskOfCard(deckhand, card);
  const work = await host.next(id, "work");
  await cardWhen(card, "In Progress", /is working/);

  github.interfere = () => "drop";
  world.move(card, "Ready");
  host.answer(work, { change: change("ci", { workflows: [".github/workflows/ci.yml"] }) });
  await taskWhen(deckhand, id, "held");
  github.interfere = undefined;
  await cardWhen(card, "Backlog", /is holding/);
  expect(host.stepsOf(id)).toHaveLength(1);
});

test("a pull request that is hidden from the token stops no poll, and one that is reopened and merged is done", async () => {
  const { github, world, deckhand, host } = await scene();
  const card = world.addCard({ column: "Ready" });
  const id = await taskOfCard(deckhand, card);
  await host.round(id, "confirmed");
  await cardWhen(card, "In review", /has finished/);
  const [pullRequest] = world.pullRequests;
  pullRequest.isForbidden = true;
  await duringAPoll(github);
  await taskOfCard(deckhand, world.addCard({ column: "Ready" }));

  Object.assign(pullRequest, { isForbidden: false, state: "CLOSED" });
  await taskWhen(deckhand, id, (task) => task.pullRequest.state === "closed");
  pullRequest.state = "MERGED";
  await cardWhen(card, "Done", /is merged/);
});

test("a broken profile gets no more cards, with one message, until it is mended", async () => {
  const { world, telegram, deckhand, host } = await scene();
  const broken = { profiles: [profile({ fault: "the model's API refuses the key <401>" })] };
  telegram.faults.push("drop", {
    status: 429,
    body: { ok: false, description: "Too Many Requests", parameters: { retry_after: 1 } },
  });
  host.offer(broken);
  host.offer(broken);
  host.disconnect();
  await host.connect();
  const id = await taskOfCard(deckhand, world.addCard({ column: "Ready" }));
  await taskWhen(deckhand, id, /to be mended: the model's API refuses the key/);
  // A person may still try it by hand.
  await host.next(await addTask(deckhand), "work");
  expect(host.stepsOf(id)).toEqual([]);

  host.offer({ profiles: [profile()] });
  await host.next(id, "work");
  host.offer({
    profiles: [profile({ repositoryFaults: [{ repository: "example/shop", reason: "it may not" }] })],
  });
  host.offer({ profiles: [profile()] });
  await eventually(() => telegram.messages.length >= 4);
  expect(telegram.messages).toEqual([
    `The profile default on builder is broken\nThe model's API refuses the key <401>. No card goes to it until it is mended.\n${deckhand.url}/hosts`,
    `The profile default on builder is mended\nCards go to it again.\n${deckhand.url}/hosts`,
    expect.stringMatching(/^The profile default on builder cannot push to example\/shop\nIt may not\./),
    expect.stringMatching(/^The profile default on builder can push to example\/shop again/),
  ]);
});

test("a signed webhook means poll now, and no other is taken", async () => {
  const secret = "a-dummy-webhook-secret";
  const { github, world, deckhand } = await scene({
    DECKHAND_BOARD_SECONDS: "3600",
    DECKHAND_BOARD_SECRET: secret,
  });
  await eventually(() => github.operations.includes("Cards"));
  const card = world.addCard({ column: "Ready" });
  const body = JSON.stringify({ action: "edited", note: "é" });
  const post = async (signature: string) => {
    const headers = { "x-github-event": "projects_v2_item", "x-hub-signature-256": signature };
    return (await fetch(`${deckhand.url}/api/board/events`, { method: "POST", headers, body })).status;
  };
  const signed = (key: string) => `sha256=${createHmac("sha256", key).update(body).digest("hex")}`;
  for (const wrong of ["", "sha256=zz", "nonsense", signed("another")]) expect(await post(wrong)).toBe(401);
  expect(await tasksOfCard(deckhand, card)).toEqual([]);
  expect(await post(signed(secret))).toBe(202);
  await taskOfCard(deckhand, card);
});

test("a column that the board lacks is named at the start, by the check and in one message", async () => {
  const { github, telegram, deckhand } = await scene({ DECKHAND_COLUMN_REVIEW: "Revue" });
  const reason = /no column “Revue”\. It has “Backlog”.*Set DECKHAND_COLUMN_REVIEW/;
  await eventually(() => reason.test(deckhand.output()));
  expect(await deckhand.cli("board")).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(reason) });
  await duringAPoll(github);
  expect(telegram.messages).toEqual([expect.stringMatching(reason)]);
});

test.each([
  [{ DECKHAND_BOARD: "example/7" }, "DECKHAND_BOARD needs DECKHAND_GITHUB_TOKEN"],
  [
    { DECKHAND_BOARD: "example/7", DECKHAND_GITHUB_TOKEN: "dummy", DECKHAND_COLUMN_STOPPED: "ready" },
    "must differ",
  ],
  [{ DECKHAND_TASK_DAILY_USD: "7,50" }, "must be an amount of dollars"],
])("start refuses %j", async (env, message) => {
  expect(await runCli(["start"], env)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});
