import * as z from "zod";
import type { GitHubClient } from "./github-client.ts";
import { ownerAndName } from "./shapes.ts";

const PERMISSION = `query Permission($owner: String!, $name: String!, $login: String!) {
  repository(owner: $owner, name: $name) { collaborators(login: $login, first: 1) { edges { permission node { login } } } }
}`;

const edge = z.object({ permission: z.string(), node: z.object({ login: z.string() }) });
const answer = z.object({
  repository: z.object({ collaborators: z.object({ edges: z.array(edge) }).nullable() }).nullable(),
});

/**
 * Those among `logins` who may write to the repository, or are listed as trusted.
 * An author's association is no test: a member or collaborator may have only the right to read.
 */
export async function trustedAmong(
  github: GitHubClient,
  repository: string,
  logins: (string | null)[],
): Promise<Set<string | null>> {
  const trusted = new Set<string | null>();
  for (const login of new Set(logins)) {
    if (login === null) continue;
    if (github.trusted.includes(login.toLowerCase()) || (await mayWrite(github, repository, login)))
      trusted.add(login);
  }
  return trusted;
}

async function mayWrite(github: GitHubClient, repository: string, login: string): Promise<boolean> {
  const found = await github.read(
    PERMISSION,
    { ...ownerAndName(repository), login },
    answer,
    ({ type }) => type === "FORBIDDEN" || type === "NOT_FOUND",
  );
  const edges = found.repository?.collaborators?.edges ?? [];
  return edges.some(
    ({ permission, node }) =>
      node.login.toLowerCase() === login.toLowerCase() && ["WRITE", "MAINTAIN", "ADMIN"].includes(permission),
  );
}
