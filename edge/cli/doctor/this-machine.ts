import { type Check, checked, dockerFix } from "@deckhand/shared/checks";
import { execa } from "execa";
import { readStartSettings } from "../local/start-settings.ts";
import { messageOf, oneLine } from "../terminal.ts";

const DEADLINE_MS = 10_000;

/** What `deckhand start` would need. A running edge checks Docker through each host's agent instead. */
export async function checkThisMachine(): Promise<Check[]> {
  return [checkSettings(), await checkDocker()];
}

function checkSettings(): Check {
  try {
    readStartSettings();
    return checked.ok("settings", "`deckhand start` would accept them");
  } catch (error) {
    return checked.failed(
      "settings",
      messageOf(error),
      "Mend it there, or with `deckhand configure set NAME=VALUE`.",
    );
  }
}

async function checkDocker(): Promise<Check> {
  const { failed, code, timedOut, stderr } = await execa("docker", ["ps", "--quiet"], {
    timeout: DEADLINE_MS,
    killSignal: "SIGKILL",
    killDescendants: true,
    reject: false,
  });
  if (!failed) return checked.ok("docker", "this user can run `docker ps`");
  const failure = (detail: string, kind: Parameters<typeof dockerFix>[0]): Check =>
    checked.failed("docker", detail, dockerFix(kind, "this user"));
  if (code === "ENOENT") return failure("the docker command is not on the PATH", "cli_missing");
  if (timedOut) return failure(`\`docker ps\` did not answer in ${DEADLINE_MS / 1000} s`, "timed_out");
  return failure(oneLine(stderr), /permission denied/i.test(stderr) ? "permission_denied" : "failed");
}
