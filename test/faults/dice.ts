import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

export type Dice = ReturnType<typeof newDice>;

/** Each name has a stream of its own, so what one part draws does not depend on another's timing. */
export function newDice(seed: number, name: string) {
  let draws = 0;
  const fraction = () =>
    createHash("sha256").update(`${seed} ${name} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    chance: (share: number) => fraction() < share,
    pick: <T>(choices: readonly T[]) => choices[between(0, choices.length - 1)]!,
    shuffled: <T>(items: readonly T[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((one, other) => one.place - other.place)
        .map(({ item }) => item),
    pause: (leastMs: number, mostMs: number) => sleep(between(leastMs, mostMs)),
  };
}
