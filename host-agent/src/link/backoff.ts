const FIRST_MS = 250;
const LONGEST_MS = 15_000;

/** Doubles with each failure. `chance`, from 0 to 1, keeps a fleet from coming back all at once. */
export function reconnectDelayMs(failures: number, chance: number): number {
  return Math.round((Math.min(LONGEST_MS, FIRST_MS * 2 ** failures) * (1 + chance)) / 2);
}
