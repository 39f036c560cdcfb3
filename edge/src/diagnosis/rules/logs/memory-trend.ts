import type { Line } from "./line.ts";

const COLLECTION = /(?:Pause Full|Full GC).{0,80}?(\d{1,9})[KMG]->(\d{1,9})[KMG]\((\d{1,9})[KMG]\)/;
const HOLDING =
  "rss|heap\\w{0,6}|mem(?:ory)?|cached?|retained|resident|allocated|buffer(?:ed)?|sessions|entries|backlog|held|holding|goroutines|objects|listeners";
const AMOUNT = new RegExp(
  `\\b(?:${HOLDING})(?:\\b|_)\\D{0,20}(\\d{1,12}(?:\\.\\d{1,6})?)|(\\d{1,12}) ?(?:[KMG]i?B )?(?:${HOLDING})\\b`,
  "gi",
);
const ABOUT_MEMORY = /\d ?(?:[KMG]i?B|[MG])\b|\b(?:memory|heap|rss)\b/i;
const LEAST_SAMPLES = 3;
const LEAST_GROWTH = 1.3;

/** The last of several full collections in a row that left the heap nearly full. */
export function futileCollection(lines: Line[]): Line | undefined {
  const recent = lines.filter((line) => COLLECTION.test(line.message)).slice(-LEAST_SAMPLES);
  const futile = recent.filter((line) => {
    const [, , after, size] = COLLECTION.exec(line.message) ?? [];
    return Number(after) >= 0.85 * Number(size);
  });
  return futile.length === LEAST_SAMPLES ? futile.at(-1) : undefined;
}

/** The last of a series of lines in which the program reports holding ever more. */
export function reportedGrowth(lines: Line[]): Line | undefined {
  return reportSeries(lines)
    .find((samples) => {
      const table = samples.map(amountsIn);
      return table[0]?.some((_, column) => grows(table.map((row) => row[column] ?? 0)));
    })
    ?.at(-1);
}

/** Whether the program keeps reporting its memory, and it is not growing. */
export function reportsLevelUse(lines: Line[]): boolean {
  const ofMemory = reportSeries(lines).filter(([first]) => first && ABOUT_MEMORY.test(first.message));
  return ofMemory.length > 0 && !reportedGrowth(lines);
}

function reportSeries(lines: Line[]): Line[][] {
  const reports = lines.filter(
    (line) => line.role !== "request" && line.role !== "frame" && amountsIn(line).length > 0,
  );
  return [...Map.groupBy(reports, (line) => line.shape).values()].filter(
    (samples) => samples.length >= LEAST_SAMPLES,
  );
}

export function lastWordOnMemory(lines: Line[]): Line | undefined {
  return lines.findLast(
    (line) =>
      !line.harmless && line.role !== "request" && line.role !== "frame" && ABOUT_MEMORY.test(line.message),
  );
}

function amountsIn(line: Line): number[] {
  return [...line.message.matchAll(AMOUNT)].map((found) => Number(found[1] ?? found[2]));
}

function grows(amounts: number[]): boolean {
  const steady = amounts.every((amount, index) => amount >= 0.95 * (amounts[index - 1] ?? 0));
  return steady && (amounts.at(-1) ?? 0) > LEAST_GROWTH * (amounts[0] ?? 0);
}
