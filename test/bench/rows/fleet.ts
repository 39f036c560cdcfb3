import { connectScriptedHost } from "../../support/scripted-host.ts";
import type { Figure } from "../figure.ts";
import { inParallel, inTurns, range } from "../measure.ts";
import { descendant, openFiles, residentMegabytes } from "../processes.ts";
import { ALERT_ONLY, type Stage } from "../stage.ts";
import { read, timeDiagnosis } from "../user.ts";
import { settledCrash } from "./latency.ts";

const HOSTS = 200;
const ROUNDS = 21;

/** The diagnosing agent is real. The others are sockets that greet and ping, which is all that an idle agent does. */
export async function fleet(stage: Stage): Promise<Figure[]> {
  const many = await stage.deckhand({ agentToml: ALERT_ONLY });
  const one = await stage.deckhand({ agentToml: ALERT_ONLY });
  await inParallel(range(HOSTS - 1), 8, async (number) => {
    stage.atEnd((await connectScriptedHost(many, `host-${number}`)).disconnect);
  });
  const diagnosis = await inTurns(
    ROUNDS,
    async () => timeDiagnosis(many, await settledCrash()),
    async () => timeDiagnosis(one, await settledCrash()),
  );
  const online = (await read(many, "/api/hosts")).hosts.filter((host: any) => host.online).length;
  if (online !== HOSTS) throw new Error(`Only ${online} hosts stayed connected.`);

  const runtimes = [many, one].map(({ pid }) => descendant(pid, "workerd"));
  const figure = (what: string, unit: string, [value, alone]: number[]) => ({
    what: `${what}, with ${HOSTS} agents`,
    value: value!,
    unit,
    beside: { what: "with one", value: alone! },
  });
  return [
    { ...figure("Alert to proposal", "ms", diagnosis), atMost: 1.5 },
    figure("The runtime's memory", "MB", runtimes.map(residentMegabytes)),
    figure("The runtime's open files", "", runtimes.map(openFiles)),
  ];
}
