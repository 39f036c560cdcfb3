import type { Step } from "@deckhand/shared/tasks";
import type { Mount } from "../containers/plan.ts";
import { CLAUDE_CODE, CLAUDE_CODE_ENV, authorCommand, claudeCodeTranscript } from "./claude-code.ts";
import { Repository, WORKSPACE } from "./repository.ts";
import { type StepEnding, endingOf, failedStep } from "./step-ending.ts";
import type { PhaseResult } from "./step-records.ts";
import type { StepRun } from "./step-run.ts";

type WorkStep = Extract<Step, { kind: "work" }>;

/** Keeps what `setup` installs outside the repository for the author and the test. */
const HOME: Mount = { volume: "home", path: "/home/task" };

export async function runWork(run: StepRun, step: WorkStep): Promise<StepEnding> {
  if (step.repository === null) return endingOf(await runAuthor(run, step));
  const repository = new Repository(run, step.task, step.repository);
  const notReady = await repository.prepare(
    run.taskGate(run.profile.command ? "optional" : "required").confirm,
  );
  if (notReady) return notReady;

  if (run.profile.setup) {
    const setup = await runProfileCommand(run, step, "setup", run.profile.setup);
    // After a failure too, or the next attempt would take what it left for the author's work.
    const notMarked = setup.ending === "refused" ? null : await repository.markSetup();
    if (setup.ending !== "succeeded") return endingOf(setup, "setup");
    if (notMarked) return notMarked;
  }
  const author = await runAuthor(run, step);
  const ending = endingOf(author);
  if (author.ending === "refused" || author.ending === "interrupted") return ending;

  // After a failure too, so that partial work is kept.
  const committed = await repository.commit(step.title);
  if ("ending" in committed) {
    if (ending.ending === "done") return { ...committed, output: author.output };
    run.note(`The partial work is not committed: ${committed.reason}.`);
    return ending;
  }
  const { change } = committed;
  if (ending.ending !== "done") return { ...ending, change };
  if (!change)
    return run.profile.command ? ending : { ...ending, ...failedStep("Claude Code changed nothing") };
  if (!run.profile.test) return { ...ending, change };

  const test = await runProfileCommand(run, step, "test", run.profile.test);
  if (["refused", "interrupted", "lost"].includes(test.ending))
    return { ...endingOf(test, "the test"), output: author.output, change };
  const output = test.reason ? `${test.output}\n${test.reason}`.trimStart() : test.output;
  return { ...ending, change, test: { passed: test.ending === "succeeded", output } };
}

function runAuthor(run: StepRun, step: WorkStep): Promise<PhaseResult> {
  const { command, max_usd } = run.profile;
  const common = { name: "main", input: step.prompt, mounts: [WORKSPACE, HOME] };
  const env = taskEnvironment(run, step.task, "work");
  if (command) return run.phase({ ...common, command, env, gate: run.taskGate("optional") });
  return run.phase({
    ...common,
    command: authorCommand(Math.min(step.maxUsd, max_usd)),
    env: { ...CLAUDE_CODE_ENV, ...env },
    gate: run.taskGate("required"),
    needs: CLAUDE_CODE,
    newTranscript: claudeCodeTranscript,
  });
}

function runProfileCommand(
  run: StepRun,
  step: WorkStep,
  name: string,
  command: string[],
): Promise<PhaseResult> {
  const env = taskEnvironment(run, step.task, name);
  return run.phase({ name, command, input: "", env, mounts: [WORKSPACE, HOME], gate: run.taskGate("none") });
}

export function taskEnvironment({ profile }: StepRun, task: string, purpose: string): Record<string, string> {
  return { HOME: HOME.path, ...profile.env, DECKHAND_TASK: task, DECKHAND_STEP: purpose };
}
