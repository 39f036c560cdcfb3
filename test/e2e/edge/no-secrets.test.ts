import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createTestHarness } from "wrangler";

test("with no secret set, nothing is open", async () => {
  const harness = createTestHarness({
    workers: [{ configPath: join(import.meta.dirname, "../../../wrangler.toml") }],
  });
  onTestFinished(() => harness.close());
  const { url } = await harness.listen();
  const ask = (method: string, path: string, token: string) =>
    fetch(new URL(path, url), {
      method,
      redirect: "manual",
      headers: { authorization: `Bearer ${token}`, origin: url.origin },
      body: method === "POST" ? `token=${token}` : undefined,
    });

  expect((await ask("GET", "/healthz", "")).status).toBe(200);
  for (const token of ["", "undefined", "null"]) {
    for (const route of [
      "POST /api/alerts",
      "GET /api/incidents",
      "POST /api/hosts",
      "GET /api/agent",
      "GET /",
      "GET /signin?code=",
      "POST /signin",
    ]) {
      const [method, path] = route.split(" ") as [string, string];
      expect([route, (await ask(method, path, token)).status]).toEqual([route, 401]);
    }
  }
  expect(await (await ask("GET", "/", "")).text()).toContain("DECKHAND_OPERATOR_TOKEN");
});
