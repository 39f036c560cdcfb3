import type { Verdict } from "@deckhand/shared/tasks";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { Verb } from "../../tasks/actions.ts";
import type { TaskView } from "../../tasks/task-view.ts";
import { hasEnded } from "../../tasks/task.ts";
import { dollars, duration, sentences, uncoloured } from "../../wording.ts";
import { Layout } from "../parts/layout.tsx";
import { Badge, Time } from "../parts/marks.tsx";
import { TimelineCard } from "../parts/timeline.tsx";
import { StatusBadge, toneOf } from "./status.tsx";

export function TaskPage({ task, problem }: { task: TaskView; problem?: string }): JSX.Element {
  const { id, title, status, reason, repository, pullRequest, verdict, test, output, prompt } = task;
  const text = (
    <details id="text" class="card" open={status === "held"}>
      <summary>The text that runs</summary>
      <pre>{prompt}</pre>
    </details>
  );
  return (
    <Layout title={title} section="Tasks" live={`/tasks/${id}`} problem={problem}>
      <section id="summary">
        <p class="heading">
          <StatusBadge status={status} />
          <strong>{repository}</strong>
        </p>
        <h1 class="cause">{title}</h1>
        <p class="hint">
          <Time at={task.createdAt} />
        </p>
      </section>
      {reason && (
        <p id="reason" class={`banner ${toneOf(status)}`} role="status">
          {sentences(reason)}
        </p>
      )}
      {status === "held" && text}
      <div id="decision" class="inline">
        {pullRequest && (
          <a class="button primary" href={pullRequest.url}>
            Pull request {pullRequest.number}
          </a>
        )}
        {status === "held" && <Action task={task} verb="confirm" label="Confirm" look="primary" />}
        {!hasEnded(status) && <Action task={task} verb="cancel" label="Cancel" look="danger" />}
        {hasEnded(status) && pullRequest?.state !== "merged" && (
          <Action task={task} verb="retry" label="Retry" />
        )}
      </div>
      {verdict && <Review verdict={verdict} />}
      <Facts task={task} />
      {test && !test.passed && <Printed id="tests" heading="The tests failed" text={test.output} />}
      {output && <Printed id="output" heading="Output" text={output} />}
      {status !== "held" && text}
      <TimelineCard entries={task.timeline} />
    </Layout>
  );
}

function Action({
  task,
  verb,
  label,
  look,
}: {
  task: TaskView;
  verb: Verb;
  label: string;
  look?: string;
}): JSX.Element {
  return (
    <form method="post" action={`/tasks/${task.id}/${verb}`}>
      {verb !== "cancel" && <input type="hidden" name="revision" value={task.revision} />}
      <button class={look}>{label}</button>
    </form>
  );
}

function Review({ verdict: { verdict, commit, summary, findings } }: { verdict: Verdict }): JSX.Element {
  return (
    <section id="verdict" class="card">
      <div class="heading">
        <h2>Review</h2>
        {verdict === "confirmed" ? <Badge tone="good">Confirmed</Badge> : <Badge tone="bad">Refuted</Badge>}
      </div>
      <p>{summary}</p>
      <p class="hint">Of commit {commit.slice(0, 7)}</p>
      {findings.length > 0 && (
        <ul class="quotes">
          {findings.map(({ file, line, problem }) => (
            <li>
              <samp>{`${file}:${line}`}</samp>
              <span>{problem}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Facts({ task }: { task: TaskView }): JSX.Element {
  const { host, profile, seconds, costUsd, test, branch, deniedHosts, cardUrl, attempt } = task;
  const facts: Record<string, Child> = {
    Host: host ? `${host}, as ${profile}` : "none yet",
    Attempt: attempt > 1 && attempt,
    Time: seconds > 0 && duration(seconds * 1000),
    Cost: costUsd !== null && dollars(costUsd),
    Tests: test && (test.passed ? "passed" : "failed"),
    Branch: branch && <code>{branch}</code>,
    "Hosts denied":
      deniedHosts.length > 0 &&
      deniedHosts.map((name) => (
        <div>
          <code>{name}</code>
        </div>
      )),
    Card: cardUrl && <a href={cardUrl}>Its issue on GitHub</a>,
  };
  return (
    <dl id="facts" class="card facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          ),
      )}
    </dl>
  );
}

function Printed({ id, heading, text }: { id: string; heading: string; text: string }): JSX.Element {
  return (
    <section id={id} class="card">
      <h2>{heading}</h2>
      <div class="log" tabindex={0} role="group" aria-label={heading}>
        <pre>{uncoloured(text)}</pre>
      </div>
    </section>
  );
}
