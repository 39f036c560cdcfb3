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
  const terms = [...termsOfFinding(finding), ...termsOf(finding.type), "container"];
  const ranked = store.search(terms, MOST_RESULTS);
  const naming = store
    .search([name].filter(Boolean), MOST_RESULTS)
    .filter((runbook) => namesContainer(runbook, name));
  const place = ({ id }: Runbook): number => {
    const found = ranked.findIndex((other) => other.id === id);
    return found < 0 ? ranked.length : found;
  };
  const leaders = [...naming.toSorted((one, other) => place(one) - place(other)), ...ranked.slice(0, 1)];
  const own = distinct(leaders.filter(({ builtIn }) => !builtIn)).slice(0, SHOWN - 1);
  const chosen = [...own, store.get(finding.type), ...ranked].filter((runbook) => runbook !== undefined);
  return distinct(chosen).slice(0, SHOWN);
}

/** A name such as `web` is also a word, so passing prose that holds it does not count. */
function namesContainer({ title, markdown }: Runbook, name: string): boolean {
  if (!/^\p{L}+$/u.test(name) || termsOf(title).includes(name)) return true;
  const asName = `\`${name}\`|\\b(?:container:?|docker(?: [\\w-]+){1,4}) ${name}(?![\\w-])|(?<![\\w-])${name} (?:container|service)\\b`;
  return new RegExp(asName, "i").test(markdown);
}

function distinct(runbooks: Runbook[]): Runbook[] {
  return [...new Map(runbooks.map((runbook) => [runbook.id, runbook])).values()];
}
