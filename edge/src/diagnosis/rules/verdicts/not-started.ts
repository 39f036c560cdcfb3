import type { Finding } from "../../diagnosis.ts";
import { fillSlots, gist } from "../logs/details.ts";
import { matchSignature } from "../signatures/table.ts";

/** The runtime's wrapping, which is the same for every failure. */
const WRAPPING =
  /^.{0,400}(?:container process(?: caused)?|container init(?: caused)?|on endpoint \S{1,200} \(\w{1,64}\)): /;

/** Docker could not start the process, so its logs are those of an earlier run. */
export function startFailure(startError: string): Finding {
  const message = startError
    .slice(0, 1000)
    .replace(WRAPPING, "")
    .replace(/: unknown$/, "");
  const match = matchSignature(message);
  const fill = (template: string): string => fillSlots(template, match?.groups ?? {}, [{ message }]);
  return {
    type: match && match.signature.type !== "app_crash" ? match.signature.type : "config_error",
    signature: match?.signature.id ?? "start-failed",
    cause: match ? fill(match.signature.cause) : `Docker could not start it: ${gist(message)}.`,
    evidence: [{ source: "state", text: startError }],
    restartHelps: "unlikely",
    fix: match ? fill(match.signature.fix) : "Correct what Docker's error names, and recreate the container.",
    confidence: match ? "high" : "medium",
  };
}
