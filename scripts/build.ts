// Bundles the Worker, the `deckhand` binary, its runtime process and the agent into dist/.
// Name some of them to build only those.
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BuildOptions, type Plugin, build } from "esbuild";

const root = join(import.meta.dirname, "..");

// It comes before everything else, since the dependencies fail obscurely while they load.
const NODE_GUARD = `{
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 24 && !(major === 22 && minor >= 19)) {
    console.error("Deckhand needs Node 24 (or 22.19 and up), and this is " + process.version + ". Install it from https://nodejs.org.");
    process.exit(1);
  }
}`;

const program: BuildOptions = {
  platform: "node",
  target: "node22",
  // Some dependencies are CommonJS, and need `require` in an ES module.
  banner: {
    js: `#!/usr/bin/env node\n${NODE_GUARD}\nimport { createRequire as __createRequire } from "node:module";\nconst require = __createRequire(import.meta.url);`,
  },
};

/** The Worker serves the agent to the hosts that install it. */
const agentAsText: Plugin = {
  name: "agent-as-text",
  setup: (builder) =>
    builder.onLoad({ filter: /deckhand-agent\.js$/ }, async ({ path }) => ({
      contents: await readFile(path),
      loader: "text",
    })),
};

/** An `import` of a Node module loads all that it offers, such as a WebSocket client. This loads only what is used. */
const lazyNodeModules: Plugin = {
  name: "lazy-node-modules",
  setup(builder) {
    builder.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "built-in" }));
    builder.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

const bundles: Record<string, BuildOptions> = {
  worker: {
    entryPoints: ["edge/src/worker.ts"],
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".css": "text", ".md": "text", ".browser.js": "text", ".sh": "text" },
    plugins: [agentAsText],
  },
  deckhand: { ...program, entryPoints: ["edge/cli/main.ts"], loader: { ".toml": "text" } },
  "local-runtime": {
    ...program,
    entryPoints: ["edge/cli/local/runtime-main.ts"],
    external: ["miniflare"],
    loader: { ".toml": "text" },
  },
  "deckhand-agent": {
    ...program,
    entryPoints: ["host-agent/src/main.ts"],
    loader: { ".sh": "text", ".Dockerfile": "text" },
    plugins: [lazyNodeModules],
    // Its source stays in memory, and takes twice the room if a comment has a letter outside Latin-1.
    minifyWhitespace: true,
    lineLimit: 200,
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(bundles);
const unknown = wanted.find((name) => !(name in bundles));
if (unknown)
  throw new Error(`There is no bundle ${unknown}. Choose from ${Object.keys(bundles).join(", ")}.`);
await mkdir(join(root, "dist"), { recursive: true });
if (wanted.includes("worker") || wanted.includes("deckhand-agent")) await bundle("deckhand-agent");
await Promise.all(wanted.filter((name) => name !== "deckhand-agent").map(bundle));

async function bundle(name: string): Promise<void> {
  const options = { ...bundles[name], absWorkingDir: root, bundle: true, format: "esm" } as const;
  const { outputFiles } = await build({ ...options, write: false });
  // Renamed into place, since another copy of Deckhand may be starting from these files.
  const path = join(root, "dist", `${name}.js`);
  await writeFile(`${path}.${process.pid}`, outputFiles.map((file) => file.text).join(""), { mode: 0o755 });
  await rename(`${path}.${process.pid}`, path);
}
