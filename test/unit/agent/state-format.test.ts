import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openStateFolder } from "../../../host-agent/src/state-format.ts";

test("each migration runs once and in order, one that failed runs again, and an older agent refuses the result", () => {
  const folder = mkdtempSync(join(tmpdir(), "deckhand-state-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const ran: number[] = [];
  const step = (number: number) => ({ number, apply: () => void ran.push(number) });
  const failing = { number: 3, apply: () => readFileSync(join(folder, "missing")) };

  openStateFolder(folder, []);
  expect(() => openStateFolder(folder, [step(2), failing])).toThrow("ENOENT");
  openStateFolder(folder, [step(2), step(3)]);
  openStateFolder(folder, [step(2), step(3)]);
  expect(ran).toEqual([2, 3]);
  expect(() => openStateFolder(folder, [step(2)])).toThrow("newer agent");
});
