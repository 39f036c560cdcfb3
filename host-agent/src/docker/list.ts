import type { ContainerSummary } from "@deckhand/shared/container";
import { type Outcome, succeed } from "@deckhand/shared/outcome";
import * as z from "zod";
import { readJsonAnswer } from "./json-answer.ts";
import type { RunDocker } from "./processes.ts";

// Not `{{json .}}`, which makes Docker measure every container's size on disk.
const COLUMNS = {
  name: ".Names",
  id: ".ID",
  state: ".State",
  status: ".Status",
  image: ".Image",
  project: '(.Label "com.docker.compose.project")',
  service: '(.Label "com.docker.compose.service")',
  oneOff: '(.Label "com.docker.compose.oneoff")',
};
const FORMAT = `{${Object.entries(COLUMNS)
  .map(([key, column]) => `"${key}":{{json ${column}}}`)
  .join(",")}}`;
const rows = z.array(z.record(z.enum(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]), z.string()));

/** Every container, stopped ones too. */
export async function listContainers(docker: RunDocker): Promise<Outcome<ContainerSummary[]>> {
  const output = await docker(["ps", "--all", "--format", FORMAT]);
  if (!output.ok) return output;
  const answer = readJsonAnswer(rows, `[${output.value.trim().replaceAll("\n", ",")}]`);
  if (!answer.ok) return answer;
  return succeed(
    answer.value.map(({ project, service, oneOff, ...summary }) => ({
      ...summary,
      compose: project && service ? { project, service, oneOff: oneOff.toLowerCase() === "true" } : null,
    })),
  );
}
