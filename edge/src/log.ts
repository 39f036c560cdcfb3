/** Writes one JSON line. */
export function log(level: "info" | "warn" | "error", message: string, fields: object = {}): void {
  console[level](JSON.stringify({ at: new Date().toISOString(), level, message, ...fields }));
}
