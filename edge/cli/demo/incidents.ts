import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { ApiClient } from "../client/api-client.ts";
import { LOCAL_HOST } from "../local/agent.ts";

const ENDED = new Set(["resolved", "closed", "unclaimed"]);

const listing = z.object({ incidents: z.array(z.object({ id: z.string(), status: z.string() })) });

const incident = z.object({
  id: z.string(),
  status: z.string(),
  container: z.string().nullable(),
  diagnosis: z.object({ cause: z.string(), evidence: z.array(z.object({ text: z.string() })) }).nullable(),
  proposal: z.object({ commands: z.array(z.string()) }).nullable(),
  timeline: z.array(z.object({ text: z.string() })),
});
export type Incident = z.infer<typeof incident>;

export function readIncident(api: ApiClient, id: string): Promise<Incident> {
  return api.call("GET", `/api/incidents/${id}`, incident);
}

/** An earlier demo's incident is about a container that is gone, and would take the new alert as a repeat. */
export async function closeOpenIncidents(api: ApiClient, container: string): Promise<void> {
  for (const { id } of await openIncidents(api, container)) {
    await api.call("POST", `/api/incidents/${id}/dismiss`, z.unknown(), {
      reason: "The demo was started again.",
    });
  }
}

export async function diagnosedIncident(
  api: ApiClient,
  container: string,
  signal: AbortSignal,
): Promise<Incident> {
  for (;;) {
    const [open] = await openIncidents(api, container);
    if (open && open.status !== "investigating") return readIncident(api, open.id);
    await sleep(200, undefined, { signal });
  }
}

async function openIncidents(
  api: ApiClient,
  container: string,
): Promise<z.infer<typeof listing>["incidents"]> {
  const { incidents } = await api.call(
    "GET",
    `/api/incidents?host=${LOCAL_HOST}&container=${container}`,
    listing,
  );
  return incidents.filter(({ status }) => !ENDED.has(status));
}
