import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { execa } from "execa";

export const GIT_TOKEN = "dummy-git-token-0123456789";

/** None of the developer's own git settings. */
const gitOptions = {
  extendEnv: false,
  env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" },
};
const AS_PERSON = ["-c", "user.name=maintainer", "-c", "user.email=maintainer@example.test"];

/** Real repositories behind git's own HTTP backend, which want the token as GitHub does. It does not listen yet. */
export function gitRemote(root: string) {
  const folderOf = (repository: string) => join(root, `${repository}.git`);
  const git = async (repository: string, ...args: string[]) =>
    (await execa("git", ["--git-dir", folderOf(repository), ...args], gitOptions)).stdout;

  async function cloneOf(repository: string) {
    const clone = await mkdtemp(join(root, "clone-"));
    const inClone = (...args: string[]) =>
      execa("git", [...AS_PERSON, ...args], { ...gitOptions, cwd: clone });
    await inClone("clone", "--quiet", folderOf(repository), ".");
    return { clone, inClone };
  }

  /** Commits these files as a person would. A new branch starts from `main`. */
  async function commit(repository: string, branch: string, files: Record<string, string>) {
    const { clone, inClone } = await cloneOf(repository);
    await inClone("checkout", branch).catch(() => inClone("checkout", "-b", branch));
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(clone, path)), { recursive: true });
      await writeFile(join(clone, path), text);
    }
    await inClone("add", "--all", "--force");
    await inClone("commit", "--message", "A person's commit");
    await inClone("push", "origin", branch);
    return git(repository, "rev-parse", branch);
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${remote.token}`)}`)
      return void response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    const { pathname, search } = new URL(request.url!, "http://git");
    if (remote.forbidden.some((name) => pathname.startsWith(`/${name}.git/`)))
      return void response.writeHead(403).end();
    const env = {
      ...gitOptions.env,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "deckhand",
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      GIT_PROTOCOL: request.headers["git-protocol"] as string,
    };
    const options = { ...gitOptions, env, input: await buffer(request), stripFinalNewline: false };
    const printed = Buffer.from(
      (await execa("git", ["http-backend"], { ...options, encoding: "buffer" })).stdout,
    );
    const split = printed.indexOf("\r\n\r\n");
    const lines = printed.subarray(0, split).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status), headers).end(printed.subarray(split + 4));
  }

  const remote = {
    token: GIT_TOKEN,
    /** Repositories that know the token, and refuse it. */
    forbidden: [] as string[],
    server: createServer(
      (request, response) => void serve(request, response).catch(() => response.destroy()),
    ),
    /** Runs git in the remote's copy of `owner/name`. */
    git,
    commit,
    /** As GitHub's "Update with rebase" does. */
    async rebase(repository: string, branch: string) {
      const { inClone } = await cloneOf(repository);
      await inClone("checkout", branch);
      await inClone("rebase", "origin/main");
      await inClone("push", "--force", "origin", branch);
      return git(repository, "rev-parse", branch);
    },
    branches: async (repository: string) =>
      (await git(repository, "branch", "--format=%(refname:short)")).split("\n"),
    /** Makes `owner/name` with these files on `main`. */
    async create(repository: string, files: Record<string, string>) {
      await mkdir(folderOf(repository), { recursive: true });
      await git(repository, "init", "--bare", "--initial-branch=main");
      if (Object.keys(files).length > 0) await commit(repository, "main", files);
    },
  };
  return remote;
}
