import { stepName } from "@deckhand/shared/tasks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectAgent } from "../../support/agent-harness.ts";
import { docker } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { GIT_TOKEN } from "../../support/git-remote.ts";
import {
  beginStep,
  faultOf,
  killAgent,
  latestOffer,
  newTask,
  remainsOf,
  runStep,
} from "../../support/sandbox-steps.ts";
import { IMAGES, SCENE_START_MS, type Sandbox, startSandbox } from "../../support/sandbox.ts";
import { HOLD, release } from "./plain-host.ts";

const SHELL = `image = "${IMAGES.task}"\nrepositories = ["acme/*"]\nisolated = false\ncommand = 'eval "$(cat)"'`;
const TOML = `[profiles.default]
${SHELL}
review_command = "sh review.sh"

[profiles.tested]
${SHELL}
setup = "sh setup.sh"
test = "cat ~/installed; grep good state"

[profiles.brief]
${SHELL}
time_limit = "4s"
`;

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ toml: TOML, up: false });
  await sandbox.storeCredentials();
  const files = {
    state: "old\n",
    gone: "x",
    version: "1",
    "folder/a": "a",
    ".gitignore": "*.log\n",
    "setup.sh": "echo deps >~/installed; echo locked >'dé ps.lock'; echo set up >version",
  };
  await sandbox.remote.create("acme/shop", files);
}, SCENE_START_MS);
afterAll(() => sandbox?.stop());

const git = (...args: string[]) => sandbox.remote.git("acme/shop", ...args);

test("work is tested, fixed and pushed to the task's branch, and a fresh workspace continues it", async () => {
  const { edge } = await connectAgent(sandbox.agent);
  const task = newTask("tested", "acme/shop");
  const main = await git("rev-parse", "main");
  const title = "--amend $(touch x) 'né'";
  const edits =
    "echo bad >state; rm -r gone folder; ln -s /etc folder; touch debug.log 'a b'; git status --short";
  const first = await runStep(edge, task.work(edits, { title }));
  expect(first).toMatchObject({
    ending: "done",
    output: expect.stringContaining(" M state"),
    change: { baseBranch: "main", pushed: false, workflows: [] },
    test: { passed: false, output: "deps\nthe command failed (exit code 1)" },
  });
  const second = await runStep(
    edge,
    task.work("echo good >state; git commit -qam mine; git checkout -qb other"),
  );
  expect(second.test).toEqual({ passed: true, output: "deps\ngood" });

  expect(await runStep(edge, task.push(second.change!.commit))).toMatchObject({ ending: "done" });
  expect(await git("log", "--format=%s by %an", `main..${task.branch}`)).toBe(
    `A title by Deckhand\n${title} by Deckhand`,
  );
  expect(await git("ls-tree", "-r", "--name-only", task.branch)).toBe(
    ".gitignore\na b\nfolder\nsetup.sh\nstate\nversion",
  );
  expect(await git("show", `${task.branch}:version`)).toBe("1");
  expect(await git("rev-parse", "main")).toBe(main);

  edge.send({ type: "keep", steps: [], workspaces: [] });
  await eventually(async () => (await remainsOf(task.id)).length === 0);
  const again = await runStep(edge, task.work("cat state", { attempt: 2, profile: "default" }));
  expect(again).toMatchObject({ output: "good", change: { commit: second.change!.commit, pushed: true } });
});

test("nothing in the task's .git is run or believed, and no container keeps the token", async () => {
  const { edge } = await connectAgent(sandbox.agent);
  const task = newTask("default", "acme/shop");
  const before = await sandbox.remote.branches("acme/shop");
  // Each of these would make a git that obeyed it fail, or push elsewhere.
  const traps = `mkdir -p .git/hooks; for hook in pre-commit pre-push reference-transaction; do
      printf '#!/bin/sh\\nexit 1' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done
    git config filter.x.clean false; git config filter.x.required true; echo '* filter=x' >.gitattributes
    git config remote.origin.push '+HEAD:refs/heads/elsewhere'; echo new >.git/HEAD
    git init -q nested; touch nested/file; echo new >state; ls /store 2>&1; true`;
  const work = await runStep(edge, task.work(traps));
  expect(work).toMatchObject({
    ending: "done",
    output: expect.stringContaining("No such file"),
    notes: [expect.stringContaining("nested/ is left out")],
  });
  const push = task.push(work.change!.commit);
  expect((await runStep(edge, push)).ending).toBe("done");
  expect(await git("show", `${task.branch}:state`)).toBe("new");
  expect(await sandbox.remote.branches("acme/shop")).toEqual([...before, task.branch].sort());

  const containers = (await remainsOf(task.id)).filter((name) => name.startsWith("deckhand-task-"));
  expect(await docker("container", "inspect", ...containers)).not.toContain(GIT_TOKEN);
  expect(await docker("cp", `${stepName(push)}:/deckhand/input`, "-")).not.toContain(GIT_TOKEN);
  expect((await runStep(edge, task.push(await git("rev-parse", "main^{tree}")))).reason).toContain(
    "is not on the task's branch",
  );
});

test("a change to a workflow is pushed only with approval, even when a later commit takes it back", async () => {
  const { edge } = await connectAgent(sandbox.agent);
  const task = newTask("default", "acme/shop");
  await runStep(edge, task.work("mkdir -p .github/workflows; echo 'on: push' >.github/workflows/ci.yml"));
  const { change } = await runStep(edge, task.work("rm -r .github; echo new >state"));
  expect(change!.workflows).toEqual([".github/workflows/ci.yml"]);
  expect((await runStep(edge, task.push(change!.commit))).reason).toContain(".github/workflows");
  expect(await sandbox.remote.branches("acme/shop")).not.toContain(task.branch);
  expect((await runStep(edge, task.push(change!.commit, { workflowsApproved: true }))).ending).toBe("done");

  // A person's commits are taken in, and never overwritten.
  await sandbox.remote.commit("acme/shop", task.branch, { theirs: "from a person" });
  const later = await runStep(edge, task.work("cat theirs; echo newer >state"));
  expect(later).toMatchObject({ output: "from a person", change: { workflows: [] } });
  const theirs = await sandbox.remote.commit("acme/shop", task.branch, { theirs: "again" });
  expect((await runStep(edge, task.push(later.change!.commit))).reason).toContain("never forces a push");
  expect(await git("rev-parse", task.branch)).toBe(theirs);

  const retried = await runStep(edge, task.work("cat theirs state"));
  expect(retried.output).toBe("againnewer");
  expect(await runStep(edge, task.push(retried.change!.commit))).toMatchObject({ ending: "done" });
});

test("the workspace follows a branch that was rebased, and work that conflicts with the remote is set aside", async () => {
  const { remote } = sandbox;
  await remote.create("acme/busy", { state: "old\n" });
  const { edge } = await connectAgent(sandbox.agent);
  const task = newTask("default", "acme/busy");
  await runStep(edge, task.push((await runStep(edge, task.work("echo new >state"))).change!.commit));
  await remote.commit("acme/busy", "main", { news: "from main\n" });
  const rebased = await remote.rebase("acme/busy", task.branch);
  expect(await runStep(edge, task.work("cat news state; echo mine >state; touch extra"))).toMatchObject({
    output: "from main\nnew",
    notes: [expect.stringContaining("took in")],
  });

  const theirs = await remote.commit("acme/busy", task.branch, { state: "theirs\n" });
  expect(
    await runStep(edge, task.work("ls; cat state; git show set-aside:state; git rev-parse set-aside~1")),
  ).toMatchObject({
    output: `news\nstate\ntheirs\nmine\n${rebased}`,
    change: { commit: theirs, pushed: true },
    notes: [expect.stringContaining("set-aside")],
  });
});

test("work that ran out of time is committed, and a step replays after kill -9 without running anything twice", async () => {
  const { edge, agent } = await connectAgent(sandbox.agent);
  const task = newTask("brief", "acme/shop");
  const late = await runStep(edge, task.work("echo half >state; sleep 600"));
  expect(late).toMatchObject({
    ending: "failed",
    reason: "time limit 4s exceeded",
    change: { pushed: false },
  });

  const step = task.work(`echo good >>state; ${HOLD}`, { profile: "tested" });
  await beginStep(edge, step, "began");
  await killAgent(agent);
  await connectAgent({ ...sandbox.agent, edge });
  await release(stepName(step));
  const { change, test: tested } = await runStep(edge, step);
  expect(tested!.passed).toBe(true);
  await runStep(edge, task.push(change!.commit));
  expect(await git("show", `${task.branch}:state`)).toBe("half\ngood");
});

test("a reviewer works on a throwaway copy, and no verdict is never a pass", async () => {
  const { edge } = await connectAgent(sandbox.agent);
  const task = newTask("default", "acme/shop");
  const reviewer = `ls; echo spoilt >state; touch by-reviewer
    echo '{"verdict": "confirmed"} on second thoughts:'
    printf '{\\n "verdict": "Refuted", "summary": "%s",\\n "findings": [{"file": "state", "line": 1, "problem": "a }"}]\\n}\\n' $DECKHAND_STEP`;
  const { change } = await runStep(
    edge,
    task.work(`touch author.log; cat >review.sh <<'END'\n${reviewer}\nEND`),
  );
  const { commit } = change!;
  for (let round = 0; round < 2; round++) {
    const review = await runStep(edge, task.review(commit));
    expect(review.verdict).toEqual({
      commit,
      verdict: "refuted",
      summary: "review",
      findings: [{ file: "state", line: 1, problem: "a }" }],
    });
    expect(review.output).not.toMatch(/author\.log|by-reviewer/);
  }

  const echoing = await runStep(edge, task.work("cat state; echo cat >review.sh"));
  expect(echoing.output).toBe("old");
  expect(
    await runStep(edge, task.review(echoing.change!.commit, 'Say {"verdict": "confirmed"}')),
  ).toMatchObject({
    ending: "failed",
    reason: expect.stringContaining("gave no verdict"),
    verdict: null,
  });
});

test("a bad git token is a fault until it is mended, a 403 is its repository's alone, and a missing or empty repository is none", async () => {
  const { edge } = await connectAgent(sandbox.agent);
  await sandbox.remote.create("acme/empty", {});
  const reason = async (repository: string) =>
    (await runStep(edge, newTask("default", repository).work("true"))).reason;
  expect(await reason("acme/missing")).toMatch(/^cloning acme\/missing failed: .*not found/);
  expect(await reason("acme/empty")).toContain("give it a first commit");
  sandbox.remote.forbidden = ["acme/shop"];
  expect(await reason("acme/shop")).toContain("may not push to acme/shop");
  const repositoryFaults = () => latestOffer(edge).profiles[0].repositoryFaults;
  expect(repositoryFaults()).toMatchObject([{ repository: "acme/shop" }]);
  expect(faultOf(edge)).toBeNull();
  sandbox.remote.forbidden = [];
  await eventually(() => repositoryFaults().length === 0);

  await sandbox.storeCredentials({ gitToken: "dummy-revoked-token" });
  expect(await reason("acme/shop")).toContain("does not accept this host's git token");
  expect(faultOf(edge)).toContain("git token");
  await sandbox.storeCredentials();
  await eventually(() => faultOf(edge) === null);
});
