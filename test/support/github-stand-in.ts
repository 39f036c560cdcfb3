import { readFileSync } from "node:fs";
import { GraphQLError, buildClientSchema, execute, getOperationAST, parse, validate } from "graphql";
import { GitHubWorld, type WorldOptions } from "./github-world.ts";
import { type Reply, serveJson } from "./loopback-server.ts";

const TOKEN = "dummy-github-token";
const published = new URL("schema.json", import.meta.resolve("@octokit/graphql-schema"));
const schema = buildClientSchema(JSON.parse(readFileSync(published, "utf8")), { assumeValid: true });

/** Decides about one request by its operation's name. `run` carries it out, so that its answer can then be lost. */
export type Interference = (operation: string, run: () => Promise<Reply>) => Reply | Promise<Reply>;

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;

/** Runs every request against GitHub's published schema. What breaks a rule of the API is listed in `breaches`. */
export async function startGitHub(options: WorldOptions = {}) {
  const world = new GitHubWorld(options);
  const operations: string[] = [];
  const breaches: string[] = [];
  const control = { interfere: undefined as Interference | undefined };

  const server = await serveJson(async ({ method, url, headers }, body) => {
    if (method !== "POST" || url !== "/graphql") return { status: 404, body: { message: "Not Found" } };
    if (!headers["user-agent"])
      return { status: 403, body: { message: "Request forbidden by administrative rules." } };
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return { status: 401, body: { message: "Bad credentials" } };
    const { query, variables } = JSON.parse(body);
    const document = parse(query);
    const invalid = validate(schema, document);
    breaches.push(...invalid.map(String));
    if (invalid.length > 0) return { body: { errors: invalid } };

    const run = async (): Promise<Reply> => {
      const { data, errors } = await execute({
        schema,
        document,
        variableValues: variables,
        rootValue: world.root(),
      });
      const typeOf = (error: GraphQLError) => (error.originalError as { type?: string } | undefined)?.type;
      breaches.push(...(errors ?? []).filter((error) => !typeOf(error)).map(String));
      return {
        body: {
          data,
          errors: errors?.map((error) => ({ type: typeOf(error), path: error.path, message: error.message })),
        },
      };
    };
    const operation = getOperationAST(document)?.name?.value ?? "";
    operations.push(operation);
    return control.interfere ? control.interfere(operation, run) : run();
  });

  const env = {
    DECKHAND_GITHUB_API: server.url,
    DECKHAND_GITHUB_TOKEN: TOKEN,
    DECKHAND_BOARD: world.boardUrl,
    DECKHAND_BOARD_SECONDS: "1",
  };
  return Object.assign(control, server, { world, env, operations, breaches });
}
