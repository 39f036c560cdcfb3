import type { JSX } from "hono/jsx/jsx-runtime";
import type { Fields } from "../parts/form.ts";
import { Layout } from "../parts/layout.tsx";

export function TaskForm({ typed, problem }: { typed: Fields; problem?: string }): JSX.Element {
  return (
    <Layout title="New task" section="Tasks" problem={problem}>
      <form class="card" method="post" action="/tasks/new">
        <h1>New task</h1>
        <input type="hidden" name="key" value={typed.key} />
        <label for="title">Title</label>
        <input id="title" name="title" required value={typed.title} />
        <label for="prompt">What to do</label>
        <textarea id="prompt" name="prompt" rows={10} required>
          {typed.prompt}
        </textarea>
        <label for="repository">Repository</label>
        <input
          id="repository"
          name="repository"
          placeholder="owner/name"
          autocapitalize="none"
          value={typed.repository}
        />
        <p class="hint">With none, the task just runs and returns its output.</p>
        <label for="profile">Profile</label>
        <input
          id="profile"
          name="profile"
          placeholder="Chosen by repository"
          autocapitalize="none"
          value={typed.profile}
        />
        <button class="primary">Queue it</button>
      </form>
    </Layout>
  );
}
