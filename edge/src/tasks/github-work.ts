import { taskBranch } from "@deckhand/shared/tasks";
import { readFeedback } from "../github/feedback.ts";
import { GitHubError } from "../github/github-client.ts";
import { ensurePullRequest } from "../github/pull-requests.ts";
import type { Services } from "../objects/services.ts";
import { count } from "../wording.ts";
import { pullRequestBody } from "./report.ts";
import { type Ending, FIRST_WORK, type Task } from "./task.ts";

/** Longer than a rate limit lasts. */
const GIVE_UP_MS = 2 * 3_600_000;

/** Carries out the part of a task's plan that happens on GitHub, and tries again while GitHub is away. */
export async function callGitHub(services: Services, id: string): Promise<number | null> {
  const { tasks } = services;
  const task = tasks.get(id);
  const plan = task?.plan;
  if (!task || task.status === "held") return null;
  try {
    if (plan?.kind === "read_feedback") await gatherFeedback(services, task);
    if (plan?.kind === "publish") await publish(services, task, plan.ending);
    return null;
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    if (!tasks.ifUnmoved(task)) return null;
    const waitedMs = Date.now() - task.statusSince;
    if (error.kind === "passing" && waitedMs < GIVE_UP_MS) {
      tasks.update(task, { reason: `Waiting for GitHub: ${error.message}` });
      return Date.now() + Math.min(Math.max(waitedMs, 2000), 60_000);
    }
    const failure =
      plan?.kind === "publish"
        ? `${plan.ending.reason}\n${taskBranch(id)} is pushed, but its pull request could not be written`
        : "The comments on GitHub could not be read";
    tasks.move(task, "failed", `${failure}. ${error.message}`);
    return null;
  }
}

async function gatherFeedback({ github, tasks }: Services, task: Task): Promise<void> {
  const ids = [task.pullRequest?.id, task.card?.issue?.id].filter((id) => id !== undefined);
  const feedback =
    github && task.repository && ids.length > 0 ? await readFeedback(github, task.repository, ids) : null;
  if (!tasks.ifUnmoved(task)) return;
  const leftOut = feedback?.untrusted
    ? ` Left out: ${count(feedback.untrusted, "comment")} by people who are not trusted.`
    : "";
  const reason = feedback
    ? `Queued with ${count(feedback.remarks, "comment")} and ${count(feedback.failedChecks, "failed check")} from GitHub.${leftOut}`
    : "Queued again.";
  tasks.move(task, "queued", reason, { plan: FIRST_WORK, comments: feedback?.text ?? null });
}

async function publish({ github, tasks }: Services, task: Task, ending: Ending): Promise<void> {
  const { id, repository, change, title } = task;
  const branch = taskBranch(id);
  if (!github || !repository || !change) {
    tasks.move(
      task,
      ending.status,
      `${ending.reason}\n${branch} is pushed. No pull request was opened, since DECKHAND_GITHUB_TOKEN is not set.`,
    );
    return;
  }
  const draft = ending.status !== "succeeded";
  const body = pullRequestBody(task, ending);
  const pullRequest = await ensurePullRequest(github, {
    repository,
    branch,
    baseBranch: change.baseBranch,
    title,
    body,
    draft,
  });
  // It exists even if the task was cancelled meanwhile.
  tasks.update(task, { pullRequest });
  if (!tasks.ifUnmoved(task)) return;
  tasks.move(
    task,
    ending.status,
    `${ending.reason}\nPull request ${pullRequest.number} is ${draft ? "a draft" : "ready for you"}.`,
  );
}
