import { installLine } from "../client/install-line.ts";
import { signinLink } from "../client/signin-link.ts";
import type { DataFolder } from "../local/data-folder.ts";
import type { Access } from "./arrival.ts";
import type { Deployed } from "./deploy.ts";

/** What to open and what to paste where, as lines. The operator token is never among them. */
export async function nextSteps(deployed: Deployed, access: Access, data: DataFolder): Promise<string[]> {
  const { url, boardSecret } = deployed;
  const { api, alertToken } = access;
  return [
    ...(api
      ? ["Sign in:", `  ${await signinLink(api)}`, "", ...(await installLine(api))]
      : [
          "This machine has no operator token that the edge takes, and the edge's own was kept.",
          `  Copy deployment.json from the machine that has it to ${data.root},`,
          "  or make a new one with `deckhand deploy --replace operator`.",
        ]),
    "",
    `Send alerts to ${url}/api/alerts. For Alertmanager:`,
    "",
    ...alertmanagerSnippet(url, alertToken ?? "THE_ALERT_TOKEN"),
    "",
    ...(alertToken
      ? []
      : ["The alert token was kept, and is not on this machine. `--replace alert` makes another.", ""]),
    `An organisation's board can send its projects_v2_item events to ${url}/api/board/events,`,
    boardSecret
      ? `  signed with the boardSecret in ${data.deployment}.`
      : "  signed with the secret that was kept. `--replace board` makes another.",
    "",
    "Next: `deckhand configure` sets a model, a board and channels, and `deckhand doctor` checks it all.",
  ];
}

function alertmanagerSnippet(url: string, token: string): string[] {
  return [
    "route:",
    "  receiver: deckhand",
    '  group_by: ["..."]',
    "receivers:",
    "  - name: deckhand",
    "    webhook_configs:",
    `      - url: ${url}/api/alerts`,
    "        send_resolved: true",
    "        http_config:",
    "          authorization:",
    `            credentials: "${token}"`,
  ];
}
