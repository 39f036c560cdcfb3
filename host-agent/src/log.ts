export type Level = "info" | "warn" | "error";

/** Writes one JSON line to standard output. */
export function log(level: Level, message: string, fields: Record<string, unknown> = {}): void {
  console.log(JSON.stringify({ at: new Date().toISOString(), level, message, ...fields }));
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
