import * as z from "zod";
import type { GitHubClient } from "./github-client.ts";
import { nodes, ownerAndName } from "./shapes.ts";

const LATEST = `query LatestIssues($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    id
    issues(first: 50, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { id number url body viewerDidAuthor } }
  }
}`;
const CREATE = `mutation CreateIssue($input: CreateIssueInput!) { createIssue(input: $input) { issue { id number url } } }`;
const ADD_TO_BOARD = `mutation AddToBoard($input: AddProjectV2ItemByIdInput!) { addProjectV2ItemById(input: $input) { item { id } } }`;

const issue = z.object({ id: z.string(), number: z.int(), url: z.url({ protocol: /^https?$/ }) });
export type Issue = z.infer<typeof issue>;
const latest = z.object({
  repository: z.object({
    id: z.string(),
    issues: nodes(issue.extend({ body: z.string(), viewerDidAuthor: z.boolean() })),
  }),
});
const created = z.object({ createIssue: z.object({ issue }) });
const added = z.object({ addProjectV2ItemById: z.object({ item: z.object({ id: z.string() }) }) });

/** Creating has no idempotency key, so it first looks for an issue of ours that opens with the same `mark`. */
export async function createIssueOnce(
  github: GitHubClient,
  repositoryName: string,
  { mark, title, text }: Record<"mark" | "title" | "text", string>,
): Promise<Issue> {
  const { repository } = await github.read(LATEST, ownerAndName(repositoryName), latest);
  const earlier = repository.issues.find(
    ({ body, viewerDidAuthor }) => viewerDidAuthor && body.startsWith(mark),
  );
  if (earlier) return issue.parse(earlier);
  const input = { repositoryId: repository.id, title, body: `${mark}\n${text}` };
  return (await github.write(CREATE, { input }, created)).createIssue.issue;
}

/** Gives the card's id, which is the same however often it is added. */
export async function addToBoard(
  github: GitHubClient,
  projectId: string,
  contentId: string,
): Promise<string> {
  return (await github.write(ADD_TO_BOARD, { input: { projectId, contentId } }, added)).addProjectV2ItemById
    .item.id;
}
