import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { docker } from "../../support/containers.ts";
import { newDataFolder } from "../../support/deckhand.ts";
import { IMAGES, buildGatewayImage } from "../../support/sandbox-images.ts";
import { addTask, taskWhen } from "../../support/task-scenes.ts";
import { AGENT_BUNDLE } from "../agents.ts";
import type { Figure } from "../figure.ts";
import { inTurns, timed } from "../measure.ts";
import type { Stage } from "../stage.ts";
import { SETTLE_MS, bareDocker } from "./latency.ts";

const ROUNDS = 15;

export async function task(stage: Stage): Promise<Figure[]> {
  const image = process.env.TEST_IMAGE!;
  const agentToml = `[watch]\n[sandbox]\ngateway_image = "${IMAGES.gateway}"\n[profiles.default]\nimage = "${image}"\ncommand = "sleep 0.3"\n`;
  const data = await newDataFolder();
  const config = join(data, "agent.toml");
  await writeFile(config, agentToml);
  await buildGatewayImage();
  await execa(process.execPath, [
    AGENT_BUNDLE,
    "sandbox",
    "up",
    "--config",
    config,
    "--state",
    join(data, "agent"),
  ]);
  const deckhand = await stage.deckhand({ data, agentToml });

  const events = execa("docker", ["events", "--filter=type=container", "--filter=event=start"], {
    reject: false,
  });
  stage.atEnd(() => events.kill());
  const starts = createInterface({ input: events.stdout });

  const [value, bare] = await inTurns(
    ROUNDS,
    async () => {
      await sleep(3 * SETTLE_MS);
      const started = once(starts, "line", { signal: AbortSignal.timeout(60_000) });
      let id = "";
      const ms = await timed(async () => ([id] = await Promise.all([addTask(deckhand), started])));
      await taskWhen(deckhand, id, "succeeded");
      return ms;
    },
    async () => {
      await sleep(3 * SETTLE_MS);
      const ms = await timed(() => bareDocker("run", "-d", "--name=bare", image, "sleep", "60"));
      await docker("rm", "--force", "bare");
      return ms;
    },
  );
  const beside = { what: "docker run -d", value: bare };
  return [{ what: "Task accepted to container running", value, unit: "ms", beside, atMost: 3 }];
}
