import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Deckhand } from "../../support/deckhand.ts";
import { resealed } from "../../support/exports.ts";
import type { Figure } from "../figure.ts";
import { inTurns, range, timed } from "../measure.ts";
import type { Stage } from "../stage.ts";
import { allIncidents, crashedContainer, listedAs, read, signIn, timeApproval } from "../user.ts";

const ROUNDS = 101;
const CONTAINERS = 20;
const idOf = (number: number) => number.toString(16).padStart(16, "0");

export async function history(stage: Stage): Promise<Figure[]> {
  const lived = await liveOneIncident(stage);
  const [many, few] = [await filledWith(stage, lived, 10_000), await filledWith(stage, lived, 1000)];
  const compare = async (what: string, ask: (side: typeof many) => Promise<unknown>, atMost?: number) => {
    const [value, withFew] = await inTurns(
      ROUNDS,
      () => timed(() => ask(many)),
      () => timed(() => ask(few)),
    );
    return {
      what: `${what}, with 10,000`,
      value,
      unit: "ms",
      beside: { what: "with 1,000", value: withFew },
      atMost,
    };
  };
  const recall = async ({ deckhand, newest }: typeof many) => {
    const { diagnosis } = await read(deckhand, `/api/incidents/${newest}`);
    if (diagnosis.similar.length === 0) throw new Error("Nothing was recalled.");
  };
  return [
    await compare("List", ({ deckhand }) => read(deckhand, "/api/incidents"), 1.5),
    await compare(
      "List of one container",
      ({ deckhand }) => read(deckhand, "/api/incidents?container=app-7"),
      1.5,
    ),
    await compare("List of the open", ({ deckhand }) => read(deckhand, "/api/incidents?status=open"), 1.5),
    await compare("The list's page", ({ load }) => load("/incidents"), 1.5),
    await compare("The overview", ({ load }) => load("/"), 1.5),
    await compare("An incident with recall", recall, 1.5),
    await compare("A search that finds nothing", ({ deckhand }) => read(deckhand, "/api/incidents?q=zebra")),
  ];
}

/** The export of a Deckhand that has taken one crash through to `resolved`. */
async function liveOneIncident(stage: Stage) {
  const deckhand = await stage.deckhand({ env: { DECKHAND_VERIFY_SECONDS: "1" } });
  const container = await crashedContainer();
  await timeApproval(deckhand, container);
  const id = await listedAs(deckhand, container, "resolved");
  const lines: string[] = (await read(deckhand, "/api/export")).trim().split("\n");
  await deckhand.stop();
  return { id, container, lines };
}

async function filledWith(stage: Stage, lived: Awaited<ReturnType<typeof liveOneIncident>>, count: number) {
  const [header, ...body] = lived.lines.slice(0, -1);
  let table = "";
  const lines = body.flatMap((line) => {
    table = JSON.parse(line).table ?? table;
    if (!line.startsWith("[") || !line.includes(lived.id)) return line;
    if (!["incidents", "timeline", "evidence", "restarts"].includes(table)) return [];
    return range(count).map((number) => {
      const copy = line
        .replaceAll(lived.id, idOf(number))
        .replaceAll(lived.container, `app-${number % CONTAINERS}`);
      const row = JSON.parse(copy);
      // These two have keys of their own: a number, and a time.
      if (table === "incidents") row[0] = number + 1;
      if (table === "restarts") row[2] -= count - number;
      return JSON.stringify(row);
    });
  });
  const deckhand: Deckhand = await stage.deckhand();
  const file = join(deckhand.data, "history.jsonl");
  await writeFile(file, resealed([header!, ...lines, lived.lines.at(-1)!]));
  const { failed, all } = await deckhand.cli("import", file);
  if (failed || (await allIncidents(deckhand)).length !== count)
    throw new Error(`The import went wrong: ${all}`);
  return { deckhand, load: await signIn(deckhand), newest: idOf(count - 1) };
}
