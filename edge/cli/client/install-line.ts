import * as z from "zod";
import type { ApiClient } from "./api-client.ts";

const enrolment = z.object({ command: z.string(), expiresAt: z.string() });

/** Makes an enrolment, and says how to use it. */
export async function installLine(api: ApiClient): Promise<string[]> {
  const { command, expiresAt } = await api.call("POST", "/api/enrolments", enrolment, {});
  return [
    `Add a Docker host by running this on it. The line works once, until ${new Date(expiresAt).toLocaleTimeString()}:`,
    `  ${command}`,
  ];
}
