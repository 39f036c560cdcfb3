import { listsRepository } from "@deckhand/shared/tasks";
import type { Fault } from "../containers/gate.ts";
import { readCredentials } from "../sandbox/credentials.ts";
import { askGateway } from "../sandbox/gateway-client.ts";
import type { Host } from "../sandbox/host.ts";
import type { Isolation } from "../sandbox/isolation.ts";
import { Repository } from "./repository.ts";
import { runOwnStep } from "./own-step.ts";

/** Tries again what a fault was about, at no cost. "Could not tell" is not mended. */
export async function isMended(
  host: Host,
  isolation: Isolation,
  name: string,
  fault: Fault,
): Promise<boolean> {
  const profile = host.config.profiles[name];
  const { kind, subject = "" } = fault;
  if (!profile) return true;
  switch (kind) {
    case "sandbox":
      return !profile.isolated || (await isolation.confirm()) === null;
    case "image":
      if (subject !== profile.image && subject !== host.config.git.image) return true;
      return (await host.docker(["image", "inspect", "--format={{.Id}}", subject])).ok;
    case "model_key":
      return !profile.isolated || isKeyAccepted(host);
    case "git_token":
      if (!listsRepository(profile.repositories, subject)) return true;
      return runOwnStep(
        host,
        isolation,
        { purpose: "mending", profile },
        async (run, step) => (await new Repository(run, step.task, subject).accessProblem()) === null,
      );
  }
}

async function isKeyAccepted(host: Host): Promise<boolean> {
  const key = readCredentials(host).modelKey;
  if (!key) return false;
  const answer = await askGateway(host, { ask: "try_key", model: { url: host.config.model.url, key } });
  return answer.ok && answer.value.problem === null;
}
