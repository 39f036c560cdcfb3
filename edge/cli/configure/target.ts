import { existsSync, mkdirSync } from "node:fs";
import { readSettings } from "../../src/settings.ts";
import { ApiClient } from "../client/api-client.ts";
import { localEdge, namedEdge } from "../client/connect.ts";
import { type Deployment, readDeployment } from "../deploy/deployment.ts";
import { Wrangler } from "../deploy/wrangler.ts";
import { type DataFolder, writeRecord } from "../local/data-folder.ts";
import { readSavedSettings } from "../local/saved-settings.ts";
import { FIELDS } from "./topics.ts";

/** By variable. Null removes one. */
export type Changes = Record<string, string | null>;

/** An edge whose settings can be changed from here. */
export interface Target {
  description: string;
  /** The variables that are set. */
  names: Set<string>;
  /** Throws, and stores nothing, if the edge would refuse the result. */
  store: (changes: Changes) => Promise<void>;
  /** Or why the change cannot be tried. */
  api: ApiClient | string;
  /** How long the edge may take to run with a change. */
  patienceMs: number;
}

/** The edge that the other commands would talk to, unless a flag says which. */
export async function findTarget(
  data: DataFolder,
  wanted: { local?: boolean; deployed?: boolean },
): Promise<Target> {
  if (wanted.local) return localTarget(data);
  const deployment = readDeployment(data);
  const named = namedEdge()?.url;
  const isDeployed = wanted.deployed || (named ? named === deployment?.url : !existsSync(data.local));
  if (isDeployed && deployment?.url) return deployedTarget(data, deployment, deployment.url);
  if (wanted.deployed)
    throw new Error(`Nothing has been deployed from ${data.root}. Run \`deckhand deploy\`.`);
  if (named && named !== localEdge(data)?.url) {
    throw new Error(
      `${named} was not started or deployed from ${data.root}, so its settings cannot be changed from here. Run \`deckhand deploy\` here first, or unset DECKHAND_URL.`,
    );
  }
  return localTarget(data);
}

function localTarget(data: DataFolder): Target {
  const running = localEdge(data);
  return {
    description: `\`deckhand start\`, in ${data.settings}`,
    names: new Set(Object.keys(readSavedSettings(data))),
    api: running
      ? new ApiClient(running.url, running.token)
      : "Deckhand is not running. Start it, and run `deckhand doctor`",
    patienceMs: 60_000,
    async store(changes) {
      const variables = changed(readSavedSettings(data), changes);
      readSettings(variables);
      mkdirSync(data.root, { recursive: true, mode: 0o700 });
      writeRecord(data.settings, variables);
    },
  };
}

async function deployedTarget(data: DataFolder, deployment: Deployment, url: string): Promise<Target> {
  const wrangler = new Wrangler(data.wrangler, deployment);
  await wrangler.signIn();
  const onWorker = await wrangler.secretNames();
  if (!onWorker)
    throw new Error(`Cloudflare has no Worker named ${deployment.name}. Run \`deckhand deploy\`.`);
  const named = namedEdge();
  const token = named?.url === url ? named.token : deployment.operatorToken;
  const standIns = FIELDS.flatMap(({ variable, example }) =>
    example && onWorker.includes(variable) ? [[variable, example] as const] : [],
  );
  return {
    description: `the Worker ${deployment.name} on Cloudflare`,
    names: new Set(onWorker),
    api: token ? new ApiClient(url, token) : "this machine has no token. Set DECKHAND_URL and DECKHAND_TOKEN",
    // A busy Durable Object may keep its old settings for five minutes.
    patienceMs: 360_000,
    async store(changes) {
      readSettings(changed(Object.fromEntries(standIns), changes));
      const real = Object.entries(changes).filter(
        ([name, value]) => value !== null || onWorker.includes(name),
      );
      await wrangler.changeSecrets(Object.fromEntries(real));
    },
  };
}

function changed(variables: Record<string, string>, changes: Changes): Record<string, string> {
  const entries = Object.entries({ ...variables, ...changes });
  return Object.fromEntries(entries.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
}
