import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LogFile, readLogLine } from "../../../edge/cli/local/log-file.ts";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "deckhand-log-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

test("the log stays bounded, and keeps the newest lines", () => {
  const log = new LogFile(join(folder, "log"), 1000);
  for (let line = 1; line <= 200; line++) log.store("edge", { level: "info", message: `line ${line}` });
  expect(readdirSync(folder)).toEqual(["log", "log.1"]);
  expect(statSync(join(folder, "log.1")).size).toBeLessThan(1100);
  expect(readFileSync(join(folder, "log"), "utf8")).toContain("line 200");
});

test("only trouble reaches the terminal, even when the file cannot be written", () => {
  using shown = vi.spyOn(console, "error").mockReturnValue();
  const log = new LogFile(join(folder, "missing", "log"));
  log.report("agent", readLogLine('{"level":"info","message":"connected"}'));
  log.report("agent", readLogLine('{"at":"now","level":"warn","message":"lost","tries":2}'));
  log.report("edge", readLogLine("TypeError: not JSON"));
  expect(shown.mock.calls).toEqual([["agent: lost tries=2"], ["edge: TypeError: not JSON"]]);
});
