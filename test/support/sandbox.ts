import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { AGENT_BUNDLE } from "./agent-harness.ts";
import { COLLECTOR_TOKEN, collectorStandIn } from "./collector.ts";
import { docker, uniqueName } from "./containers.ts";
import { newDataFolder } from "./deckhand.ts";
import { eventually } from "./eventually.ts";
import { GIT_TOKEN, gitRemote } from "./git-remote.ts";
import { MODEL_KEY, messagesStandIn } from "./messages-stand-in.ts";
import { IMAGES, ensureSandboxImages } from "./sandbox-images.ts";
import { removeAllOf } from "./sandbox-steps.ts";

export { IMAGES };
/** For the hook that starts a scene, which may be the one that builds the images. */
export const SCENE_START_MS = 600_000;

/** Every name leads to the relay, where each port leads to one server in the test's process. */
const PORTS = { model: 8001, git: 8002, collector: 8003, site: 8004 };
const NAMES = ["model.test", "git.test", "collector.test", "site.test", "unlisted.test"];
const RELAY = `const net = require("net");
for (const [name, port] of Object.entries(${JSON.stringify(PORTS)}))
  net.createServer({ allowHalfOpen: true }, (client) => {
    const server = net.connect({ path: "/sockets/" + name, allowHalfOpen: true });
    for (const [from, to] of [[client, server], [server, client]]) from.on("error", () => to.destroy()).pipe(to);
  }).listen(port, () => console.log("listening", name));`;

/** A plain web server that a profile can allow. */
export const SITE = `site.test:${PORTS.site}`;
export const TELEMETRY_TOML = `[telemetry]
endpoint = "http://collector.test:${PORTS.collector}"
headers = { Authorization = "Bearer ${COLLECTOR_TOKEN}" }
`;

export interface SandboxOptions {
  /** The rest of agent.toml. The default is one profile that runs Claude Code on `acme/*`. */
  toml?: string;
  capacity?: number;
  /** False leaves out the credentials and `sandbox up`. */
  up?: boolean;
}

export type Sandbox = Awaited<ReturnType<typeof startSandbox>>;

/** A host whose sandbox is up, on a network with no way out that holds the model, a git remote and a collector. */
export async function startSandbox({
  toml = `[profiles.default]\nimage = "${IMAGES.task}"\nrepositories = ["acme/*"]`,
  capacity = 1,
  up = true,
}: SandboxOptions = {}) {
  await ensureSandboxImages();
  const data = await newDataFolder();
  const state = join(data, "agent");
  const config = join(data, "agent.toml");
  // Not the system's temporary folder, which may be too deep for a socket's path.
  const sockets = await mkdtemp("/tmp/deckhand-scene-");
  const model = messagesStandIn();
  const remote = gitRemote(await newDataFolder());
  const collector = collectorStandIn();
  const site = createServer((request, response) => response.end(`site ${request.url}`));
  const servers = { model: model.server, git: remote.server, collector: collector.server, site };
  for (const [name, server] of Object.entries(servers))
    await once(server.listen(join(sockets, name)), "listening");

  const network = uniqueName("deckhand-outside");
  const relay = uniqueName("deckhand-relay");
  await docker("network", "create", "--internal", network);
  const flags = [
    `--name=${relay}`,
    `--network=${network}`,
    ...NAMES.map((name) => `--network-alias=${name}`),
  ];
  const confined = [
    "--init",
    "--user=0",
    `--label=deckhand.test=${process.env.TEST_RUN}`,
    `--volume=${sockets}:/sockets`,
  ];
  await docker("run", "--detach", ...flags, ...confined, IMAGES.gateway, "node", "--eval", RELAY);
  const relayListens = (starts: number) =>
    eventually(async () => (await docker("logs", relay)).split("listening site").length > starts);

  const agentToml = `[sandbox]
capacity = ${capacity}
network = "${network}"
gateway_image = "${IMAGES.gateway}"

[model]
url = "http://model.test:${PORTS.model}"

[git]
url = "http://git.test:${PORTS.git}"

${toml}
`;
  await writeFile(config, agentToml);
  await mkdir(state);

  /** Runs `deckhand-agent sandbox …` for this host, with none of the developer's keys. It never throws. */
  const cli = (args: string[], env: Record<string, string> = {}) => agentCli(["sandbox", ...args], env);
  const agentCli = (args: string[], env: Record<string, string> = {}) => {
    const inherited = Object.entries(process.env).filter(([name]) => /^(?:PATH|HOME|DOCKER_\w+)$/.test(name));
    return execa(process.execPath, [AGENT_BUNDLE, ...args, "--config", config, "--state", state], {
      env: { ...Object.fromEntries(inherited), ...env },
      extendEnv: false,
      all: true,
      reject: false,
    });
  };
  const storeCredentials = (changes: { modelKey?: string; gitToken?: string } = {}) =>
    writeFile(
      join(state, "credentials.json"),
      JSON.stringify({ modelKey: MODEL_KEY, gitToken: GIT_TOKEN, ...changes }),
    );
  if (up) {
    await storeCredentials();
    const { failed, all } = await cli(["up"]);
    if (failed) throw new Error(all);
  }
  await relayListens(1);

  return {
    /** For `startDeckhand({ data })`. It holds agent.toml and the agent's state. */
    data,
    /** For `connectAgent`. */
    agent: { config: agentToml, state },
    model,
    remote,
    collector,
    network,
    relay,
    cli,
    agentCli,
    storeCredentials,
    /** The name of the agent's `gateway`, or of `slot-1`. */
    nameOf: async (part: string) => `deckhand-${(await readFile(join(state, "id"), "utf8")).trim()}-${part}`,
    /** Stop the agent first. */
    async stop() {
      await removeAllOf(state);
      await docker("rm", "--force", relay);
      await docker("network", "rm", network);
      for (const server of Object.values(servers)) server.close().closeAllConnections();
      await rm(sockets, { recursive: true, force: true });
    },
  };
}
