import * as z from "zod";
import type { Services } from "../objects/services.ts";
import { type Incident, STATUSES } from "./incident.ts";

export const relative = z.object({
  relation: z.enum(["Caused by", "Caused", "A relapse of", "Came back as"]),
  id: z.string(),
  container: z.string().nullable(),
  status: z.enum(STATUSES),
});
export type Relative = z.infer<typeof relative>;

/** The incidents that are linked to this one. */
export function relativesOf({ incidents }: Services, incident: Incident): Relative[] {
  const one = (id: string | undefined): Incident[] =>
    [id === undefined ? [] : (incidents.get(id) ?? [])].flat();
  const as = (relation: Relative["relation"], others: Incident[]): Relative[] =>
    others.map(({ id, container, status }) => ({ relation, id, container, status }));
  return [
    ...as("Caused by", one(incident.causedBy)),
    ...as("Caused", incidents.causedBy(incident)),
    ...as("A relapse of", one(incident.relapseOf)),
    ...as("Came back as", one(incident.relapsedAs)),
  ];
}
