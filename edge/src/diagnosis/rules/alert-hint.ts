import type { Evidence, IncidentType, Quote } from "../diagnosis.ts";

/** What an alert's own words claim. It is a hint only: rules are often named loosely. */
export interface AlertHint {
  type: IncidentType;
  /** Follows "the alert reports". */
  claim: string;
  quote: Quote;
}

const CLAIMS: [IncidentType, string, RegExp][] = [
  ["oom", "an out-of-memory kill", /\boom|out of memory/i],
  ["restart_loop", "repeated restarts", /\b(?:loop|crashloop|flapping|restarting|restarts)/i],
  ["memory_pressure", "high memory use", /\b(?:memory|mem|heap|swap)\b/i],
  ["cpu_throttling", "high CPU use", /\bcpu\b|throttl/i],
  ["disk_pressure", "a disk filling up", /\b(?:disk|volume|file ?system|inodes?|storage)\b/i],
  ["network_error", "a network fault", /\b(?:network|dns|packets?)\b/i],
  ["dependency_failure", "a failing dependency", /\b(?:dependency|upstream)\b/i],
  ["config_error", "a configuration fault", /\bconfig/i],
  ["app_crash", "a crash", /\b(?:crash|exited|died|panic)/i],
];

export function alertHint({ alerts, container }: Evidence): AlertHint | null {
  for (const field of ["name", "summary"] as const) {
    for (const alert of alerts) {
      // The container's name may hold any of the words.
      const said = alert[field].split(" ").filter((word) => !container || !word.includes(container));
      const words = said.join(" ").replaceAll(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_/g, " ");
      const found = CLAIMS.find(([, , pattern]) => pattern.test(words));
      const text = [alert.name, alert.summary].filter(Boolean).join(": ");
      if (found) return { type: found[0], claim: found[1], quote: { source: "alert", text } };
    }
  }
  return null;
}
