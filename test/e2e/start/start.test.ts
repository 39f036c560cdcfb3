import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, readFile, stat, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type Deckhand, newDataFolder, runCli, startDeckhand } from "../../support/deckhand.ts";
import { eventually } from "../../support/eventually.ts";
import { NO_ENGINE, descendantsOf, isAlive } from "./processes.ts";

describe("with no Docker engine", () => {
  let deckhand: Deckhand;
  beforeAll(async () => {
    deckhand = await startDeckhand({ env: { ...NO_ENGINE, OPENAI_API_KEY: "dummy-model-key" } });
  });
  afterAll(() => deckhand?.stop());

  const localHost = async () => (await deckhand.api("GET", "/api/hosts")).body.hosts[0];
  const child = async (program: string) =>
    (await descendantsOf(deckhand.pid)).find(({ command }) => command.includes(program));

  test("it starts, says so, and keeps its tokens off the screen", async () => {
    expect(await localHost()).toMatchObject({ name: "local", online: true, docker: { ok: false } });
    expect(deckhand.output()).toMatch(/Docker +does not answer/);
    expect(deckhand.output()).toContain(`${deckhand.url}/api/alerts`);
    for (const hidden of [deckhand.operatorToken, deckhand.alertToken, '"level"', "Warning"]) {
      expect(deckhand.output()).not.toContain(hidden);
    }
  });

  test("only the owner can read the files that hold tokens", async () => {
    for (const file of ["local.json", "tokens.json", "runtime.json"]) {
      expect((await stat(join(deckhand.data, file))).mode & 0o777).toBe(0o600);
    }
  });

  test.runIf(process.platform === "linux")(
    "the agent gets its own token and none of the edge's secrets",
    async () => {
      const environment = await readFile(`/proc/${(await child("deckhand-agent.js"))!.pid}/environ`, "utf8");
      expect(environment).toContain("DECKHAND_AGENT_TOKEN=");
      expect(environment).not.toContain(deckhand.operatorToken);
      expect(environment).not.toContain("dummy-model-key");
    },
  );

  test("`link` prints a sign-in link, and a wrong token is one line", async () => {
    expect((await deckhand.cli("link")).stdout).toMatch(`${deckhand.url}/signin?code=`);
    const refused = await runCli(["link"], {
      DECKHAND_URL: deckhand.url,
      DECKHAND_TOKEN: deckhand.alertToken,
    });
    expect(refused).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringMatching(/^deckhand: .*token.*$/),
    });
  });

  test("`runbooks` adds, finds, edits and deletes one", async () => {
    const runbooks = (args: string[], input?: string) =>
      runCli(["runbooks", ...args], { DECKHAND_DATA: deckhand.data }, input);
    const file = join(deckhand.data, "runbook.md");
    await writeFile(file, "\uFEFF# Quokka queue\r\n\r\nDrain it first.\r\n");

    const { id, title } = JSON.parse((await runbooks(["add", file, "--json"])).stdout);
    expect(title).toBe("Quokka queue");
    expect((await runbooks(["list", "--search", "quokka"])).stdout).toMatch(
      new RegExp(`${id} +yours +Quokka queue`),
    );
    await runbooks(["edit", id, "-"], "# Quokka queue\n\nPause it first.");
    expect((await runbooks(["show", id])).stdout).toContain("Pause it first.");
    expect((await runbooks(["delete", id])).exitCode).toBe(0);
    expect(await runbooks(["show", id])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("no such runbook"),
    });
  });

  test.each([
    ["UTF-16", Buffer.from("\uFEFF# Queue", "utf16le")],
    ["UTF-16 with no mark", Buffer.from("# Queue", "utf16le")],
    ["Latin-1", Buffer.from("# Café queue", "latin1")],
  ])("`runbooks` refuses a file in %s", async (_, bytes) => {
    const file = join(deckhand.data, "encoded.md");
    await writeFile(file, bytes);
    expect(await runCli(["runbooks", "add", file], { DECKHAND_DATA: deckhand.data })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("is not UTF-8 text"),
    });
  });

  test("a second start on the same folder is refused, and harms nothing", async () => {
    const second = await runCli(["start"], { DECKHAND_DATA: deckhand.data, DECKHAND_PORT: "0" });
    expect(second).toMatchObject({
      exitCode: 1,
      all: expect.stringMatching(/^deckhand: .*already running.*$/),
    });
    expect(existsSync(join(deckhand.data, "local.json"))).toBe(true);
    expect(await localHost()).toMatchObject({ online: true });
  });

  test("a start on a copy of the folder leaves the original's runtime alone", async () => {
    const data = await newDataFolder();
    for (const file of ["tokens.json", "runtime.json"]) await cp(join(deckhand.data, file), join(data, file));
    const runtime = await child("workerd");
    await (await startDeckhand({ data, env: NO_ENGINE })).stop();
    expect(await child("workerd")).toEqual(runtime);
  });

  test.each(["deckhand-agent.js", "local-runtime.js", "workerd"])(
    "a killed %s is started again",
    async (program) => {
      const { connectedAt } = await localHost();
      const { pid } = (await child(program))!;
      process.kill(pid, "SIGKILL");
      await eventually(async () => {
        const host = await localHost();
        return host.online && host.connectedAt !== connectedAt;
      });
      expect((await child(program))!.pid).not.toBe(pid);
    },
  );

  test("SIGINT ends every process, with exit code 0", async () => {
    const children = await descendantsOf(deckhand.pid);
    expect(await deckhand.stop("SIGINT")).toEqual({ exitCode: 0 });
    await eventually(async () => !(await Promise.all(children.map(isAlive))).includes(true));
    expect((await deckhand.cli("link")).stderr).toContain("No Deckhand is running");
  });
});

test("after SIGKILL, a new start clears the orphan and has the same port, tokens and incidents", async () => {
  const first = await startDeckhand({ env: NO_ENGINE });
  onTestFinished(() => first.stop());
  await first.alert({ alertname: "Down", name: "kept", container_runtime: "docker" });
  const { id } = await first.incidentOf("kept");
  const children = await descendantsOf(first.pid);
  // Frozen, it cannot end its workerd, just as if it had been killed with its parent.
  process.kill(children.find(({ command }) => command.includes("local-runtime.js"))!.pid, "SIGSTOP");
  await first.stop("SIGKILL");
  expect((await fetch(`${first.url}/healthz`)).status).toBe(200);

  const second = await startDeckhand({
    data: first.data,
    env: { ...NO_ENGINE, DECKHAND_PORT: new URL(first.url).port },
  });
  onTestFinished(() => second.stop());
  expect(second).toMatchObject({
    url: first.url,
    operatorToken: first.operatorToken,
    alertToken: first.alertToken,
  });
  expect((await second.incidentOf("kept")).id).toBe(id);
  await eventually(async () => !(await Promise.all(children.map(isAlive))).includes(true));

  const secondChildren = await descendantsOf(second.pid);
  await second.stop("SIGKILL");
  await eventually(async () => !(await Promise.all(secondChildren.map(isAlive))).includes(true));
});

describe("a mistake ends start with one line", () => {
  async function failure(env: Record<string, string>, files: Record<string, string> = {}) {
    const data = await newDataFolder();
    for (const [name, text] of Object.entries(files)) await writeFile(join(data, name), text);
    const { exitCode, all } = await runCli(["start"], {
      ...NO_ENGINE,
      DECKHAND_DATA: data,
      DECKHAND_PORT: "0",
      ...env,
    });
    expect({ exitCode, all }).toEqual({ exitCode: 1, all: expect.stringMatching(/^deckhand: .+$/) });
    expect(existsSync(join(data, "local.json"))).toBe(false);
    return all;
  }

  test.each([
    ["DECKHAND_VERIFY_SECONDS", "soon"],
    ["DECKHAND_PORT", "70000"],
    ["DECKHAND_PUBLIC_URL", "https://example.com/deckhand"],
  ])("%s=%s", async (name, value) => {
    expect(await failure({ [name]: value })).toContain(`${name} must `);
  });

  test("a port in use", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    expect(await failure({ DECKHAND_PORT: String(port) }, { "local.json": "{}" })).toContain(
      `Port ${port} is in use`,
    );
  });

  test("a bad agent.toml", async () => {
    expect(await failure({}, { "agent.toml": "[restart]\nallow = 7\n" })).toMatch(/agent\.toml.*allow/);
  });

  test("a damaged tokens.json", async () => {
    expect(await failure({}, { "tokens.json": "{" })).toContain("tokens.json is damaged");
  });
});
