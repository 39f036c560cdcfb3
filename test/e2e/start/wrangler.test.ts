import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";

test("wrangler accepts wrangler.toml and bundles the Worker", async () => {
  const outdir = join(process.env.TEST_FOLDER!, "wrangler");
  const { all } = await execa("wrangler", ["deploy", "--dry-run", "--outdir", outdir], {
    cwd: join(import.meta.dirname, "../../.."),
    preferLocal: true,
    all: true,
    env: { WRANGLER_SEND_METRICS: "false", WRANGLER_HIDE_BANNER: "true", WRANGLER_LOG_PATH: outdir },
  });
  expect(all).toContain("env.FLEET (Fleet)");
  expect(all).not.toMatch(/WARNING.*(wrangler\.toml|configuration)/);
});
