import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { eventually } from "./eventually.ts";

/** Runs a real Alertmanager on a free port, with its files in `folder`. */
export async function startAlertmanager(folder: string, config: object) {
  writeFileSync(join(folder, "config.yml"), JSON.stringify(config));
  const flags = [
    `--config.file=${folder}/config.yml`,
    `--storage.path=${folder}`,
    "--web.listen-address=127.0.0.1:0",
    "--cluster.listen-address=",
  ];
  const server = execa(process.env.ALERTMANAGER ?? "prometheus-alertmanager", flags, { reject: false });
  const stop = async () => {
    server.kill();
    await server;
  };
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  try {
    const address = await eventually(() => /msg="Listening on" address=(\S+)/.exec(log)?.[1]);
    return { alertsUrl: `http://${address}/api/v2/alerts`, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
