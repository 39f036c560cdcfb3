import { execa } from "execa";
import { onTestFinished } from "vitest";
import { uniqueName } from "./containers.ts";

export const SERVE = "mkdir -p /www; echo ok > /www/index.html; httpd -p 80 -h /www";
export const HEALTH_CHECK = { test: "wget -q -O /dev/null http://127.0.0.1", interval: "500ms", retries: 3 };

/** Serves, and ends with an error once it cannot reach that service. */
export function needing(service: string) {
  const reach = `timeout 2 wget -q -O /dev/null http://${service} 2>/dev/null`;
  return `trap 'exit 0' TERM; echo "[INFO] up"; ${SERVE}; while ${reach} || ${reach}; do sleep 0.3; done; echo "Error: connect ECONNREFUSED ${service}:80"; exit 1`;
}

/** A real Compose project of busybox services, each given by its `script`. It goes when the test ends. */
export function composeProject(stem: string) {
  const project = uniqueName(stem);
  const [program, ...first] = JSON.parse(process.env.TEST_COMPOSE!);
  const run = (input: string, ...args: string[]) =>
    execa(program, [...first, "--project-name", project, ...args], { input, timeout: 90_000 });
  const down = () => run("", "down", "--timeout=2");
  onTestFinished(async () => {
    await down();
  });
  return {
    project,
    nameOf: (service: string) => `${project}-${service}-1`,
    down,
    up: (services: Record<string, { script: string; labels?: object; [key: string]: unknown }>) => {
      const described = Object.entries(services).map(([name, { script, labels, ...rest }]) => [
        name,
        {
          image: process.env.TEST_IMAGE,
          command: ["sh", "-c", script.replaceAll("$", "$$$$")],
          labels: { "deckhand.test": process.env.TEST_RUN, ...labels },
          ...rest,
        },
      ]);
      const file = { services: Object.fromEntries(described), networks: { default: { internal: true } } };
      return run(JSON.stringify(file), "--file=-", "up", "--detach", "--timeout=2");
    },
  };
}
