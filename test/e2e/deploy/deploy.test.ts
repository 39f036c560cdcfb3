import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { WORKER_URL, startCloudflare } from "../../support/cloudflare-stand-in.ts";
import { newDataFolder, runCli } from "../../support/deckhand.ts";
import { startSlack } from "../../support/slack-stand-in.ts";

// These tests are one story, in order.

let cloudflare: Awaited<ReturnType<typeof startCloudflare>>;
let laptop: string;
beforeAll(async () => {
  cloudflare = await startCloudflare();
  laptop = await newDataFolder();
});
afterAll(() => cloudflare?.close());

const on = (data: string, args: string[], env = {}) =>
  runCli(args, { ...cloudflare.env, DECKHAND_DATA: data, ...env });
const recordOf = (data: string) => JSON.parse(readFileSync(join(data, "deployment.json"), "utf8"));
const hostsFor = (token: string) =>
  cloudflare.fetch("/api/hosts", { headers: { authorization: `Bearer ${token}` } });

test("a dry run needs no account, and makes no secret", async () => {
  const { exitCode, all } = await on(laptop, ["deploy", "--dry-run"], { CLOUDFLARE_API_TOKEN: undefined });
  expect([exitCode, all]).toEqual([0, expect.stringContaining("env.FLEET (Fleet)")]);
  expect(all).not.toContain("WARNING");
  expect(existsSync(join(laptop, "deployment.json"))).toBe(false);
});

test("a first deploy that fails after the upload loses no token, and the next prints what to paste where", async () => {
  cloudflare.refuses = /^POST .*subdomain/;
  expect((await on(laptop, ["deploy"])).exitCode).toBe(1);
  cloudflare.refuses = null;
  const { exitCode, all } = await on(laptop, ["deploy"]);
  expect(exitCode, all).toBe(0);
  expect(cloudflare.breaches).toEqual([]);

  const { url, operatorToken, alertToken, boardSecret } = recordOf(laptop);
  expect(url).toBe(WORKER_URL);
  expect(cloudflare.secrets).toEqual({
    DECKHAND_OPERATOR_TOKEN: operatorToken,
    DECKHAND_ALERT_TOKEN: alertToken,
    DECKHAND_BOARD_SECRET: boardSecret,
    DECKHAND_PUBLIC_URL: WORKER_URL,
  });
  expect(cloudflare.upload!.metadata.code_update_strategy).toEqual({ mode: "immediate" });
  expect(statSync(join(laptop, "deployment.json")).mode & 0o777).toBe(0o600);
  expect(all).toContain(`curl -fsSL ${url}/install.sh | sh -s -- --token `);
  expect(all).toContain(`${url}/api/board/events`);
  const signin = await cloudflare.fetch(/\/signin\?code=\w+/.exec(all)![0], { redirect: "manual" });
  expect(signin.headers.get("set-cookie")).toContain("deckhand_session=");

  const snippet = /^route:[^]*credentials: .*/m.exec(all)![0];
  expect(snippet).toContain('group_by: ["..."]');
  expect(snippet).toContain(alertToken);
  writeFileSync(join(laptop, "alertmanager.yml"), snippet);
  await execa("amtool", ["check-config", join(laptop, "alertmanager.yml")]);

  const written = [cloudflare.home, join(laptop, "wrangler")]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => ({ name, text: readFileSync(join(parentPath, name), "utf8") }));
  expect(written.some(({ name }) => name.endsWith(".log"))).toBe(true);
  for (const secret of [operatorToken, alertToken, boardSecret])
    expect(written.filter(({ text }) => text.includes(secret)).map(({ name }) => name)).toEqual([]);
  expect(all).not.toContain(operatorToken);
});

test("configure stores a Worker's secrets and tries them, and the other commands find it", async () => {
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const configured = await on(laptop, ["configure", "slack"], slack.env);
  expect(configured.exitCode, configured.all).toBe(0);
  expect(cloudflare.secrets).toMatchObject(slack.env);
  expect(slack.messages).toEqual([expect.stringContaining(`${WORKER_URL}/notifications`)]);

  const { stdout } = await on(laptop, ["doctor", "--json"]);
  const statuses = JSON.parse(stdout).checks.map(({ name, status }: any) => [name, status]);
  expect(Object.fromEntries(statuses)).toMatchObject({
    edge: "ok",
    alerts: "ok",
    slack: "ok",
    hosts: "failed",
  });
});

test("another machine upgrades it and replaces nothing, until it is asked to replace a lost token", async () => {
  const { operatorToken } = recordOf(laptop);
  const headers = { authorization: `Bearer ${operatorToken}` };
  await cloudflare.fetch("/api/hosts", { method: "POST", headers, body: '{"name": "web-1"}' });
  const [secrets, uploads] = [{ ...cloudflare.secrets }, cloudflare.uploads];
  const other = await newDataFolder();

  const upgrade = await on(other, ["deploy"]);
  expect([upgrade.exitCode, upgrade.all]).toEqual([0, expect.stringContaining("--replace operator")]);
  expect([cloudflare.secrets, cloudflare.uploads]).toEqual([secrets, uploads + 1]);

  const replaced = await on(other, [
    "deploy",
    "--replace",
    "Operator",
    "--url",
    "ops.example.com",
    "--quiet",
  ]);
  expect(replaced.exitCode, replaced.all).toBe(0);
  expect(replaced.all).not.toMatch(/[0-9a-f]{64}/);
  expect(cloudflare.secrets).toEqual({
    ...secrets,
    DECKHAND_OPERATOR_TOKEN: recordOf(other).operatorToken,
    DECKHAND_PUBLIC_URL: "https://ops.example.com",
  });
  expect((await hostsFor(operatorToken)).status).toBe(401);
  expect(await (await hostsFor(recordOf(other).operatorToken)).json()).toMatchObject({
    hosts: [{ name: "web-1" }],
  });
  expect((await on(other, ["link"])).stdout).toContain("https://ops.example.com/signin?code=");
  expect(await on(laptop, ["doctor"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("--replace operator"),
  });
});

test("nothing is uploaded when the secrets cannot be listed, or over someone else's Worker", async () => {
  const { uploads } = cloudflare;
  cloudflare.refuses = /secrets$/;
  expect(await on(laptop, ["deploy"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("nothing was changed"),
  });
  cloudflare.refuses = null;
  cloudflare.secrets = { STRIPE_KEY: "dummy" };
  expect(await on(laptop, ["deploy"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("--take-over"),
  });
  expect([cloudflare.uploads, cloudflare.breaches]).toEqual([uploads, []]);
});
