import type { Finding } from "../diagnosis.ts";
import { termsOf, termsOfFinding } from "../terms.ts";
import type { Runbook, RunbookStore } from "./runbook-store.ts";

const SHOWN = 3;
const MOST_RESULTS = 50;

/** A person's search, or every runbook for an empty one. */
export function searchRunbooks(store: RunbookStore, query = ""): Runbook[] {
  if (query.trim() === "") return store.all();
  // Words as typed are phrases too, so that `demo-crash` ranks above `demo` and `crash` apart.
  const joined = query.split(/\s+/).map((typed) => termsOf(typed).join(" "));
  return store.search(
    [...new Set([...termsOf(query), ...joined.filter(Boolean).slice(0, 16)])],
    MOST_RESULTS,
  );
}

/** The best for a diagnosis. A user's own for this container leads, and the built-in one for the type is never left out. */
export function runbooksFor(store: RunbookStore, container: string | null, finding: Finding): Runbook[] {
  const name = termsOf(container ?? "").join(" ");
  const ranked = store.search(
    [...termsOfFinding(finding), ...termsOf(finding.type), name, "container"].filter(Boolean),
    MOST_RESULTS,
  );
  const naming = new Set(store.search([name].filter(Boolean), MOST_RESULTS).map(({ id }) => id));
  const own = ranked
    .filter(({ id, builtIn }, place) => !builtIn && (place === 0 || naming.has(id)))
    .slice(0, SHOWN - 1);
  const chosen = [...own, store.get(finding.type), ...ranked].filter((runbook) => runbook !== undefined);
  return [...new Map(chosen.map((runbook) => [runbook.id, runbook])).values()].slice(0, SHOWN);
}
