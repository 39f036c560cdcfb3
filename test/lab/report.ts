import { type Tally, type Trial, missesOf, score } from "./score.ts";

/** The scores beside their baselines, and then each miss. */
export function report(title: string, trials: Trial[]): string {
  const { type, decisiveLine, advice } = score(trials);
  const misses = trials
    .filter((trial) => missesOf(trial).length > 0)
    .map((trial) => `  ${trial.id}: ${missesOf(trial).join("; ")}\n    It said: ${trial.answer.cause}`);
  return [
    title,
    "",
    row("Type", share(type)),
    row("Decisive line", share(decisiveLine)),
    "",
    row("Restart advice", "all", "where it helps", "where it does not"),
    ...Object.entries(advice).map(([adviser, { all, whereItHelps, whereItDoesNot }]) =>
      row(`  ${adviser}`, share(all), share(whereItHelps), share(whereItDoesNot)),
    ),
    "",
    misses.length > 0 ? "Misses:" : "No misses.",
    ...misses,
    "",
  ].join("\n");
}

function row(label: string, ...cells: string[]): string {
  return `${label.padEnd(26)}${cells.map((cell) => cell.padEnd(18)).join("")}`.trimEnd();
}

function share({ right, of }: Tally): string {
  return of === 0 ? "-" : `${right}/${of} (${Math.round((100 * right) / of)}%)`;
}
