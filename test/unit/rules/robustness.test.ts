import { fail, succeed } from "@deckhand/shared/outcome";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_QUOTES } from "../../../edge/src/diagnosis/diagnosis.ts";
import { diagnoseByRules } from "../../../edge/src/diagnosis/rules/diagnose.ts";
import { readLines } from "../../../edge/src/diagnosis/rules/logs/line.ts";
import { HARMLESS } from "../../../edge/src/diagnosis/rules/signatures/harmless.ts";
import { SIGNATURES } from "../../../edge/src/diagnosis/rules/signatures/table.ts";
import { evidenceOf } from "../../lab/evidence.ts";
import { readCases } from "./case-file.ts";

const realLines = readCases().flatMap(({ evidence: { logs } }) =>
  logs.ok ? logs.value.lines.map(({ text }) => text) : [],
);
const anyLine = fc.oneof(fc.constantFrom(...realLines), fc.string({ unit: "binary" }), fc.json());
const anyFacts = fc.record({
  status: fc.constantFrom(
    "running",
    "exited",
    "restarting",
    "paused",
    "created",
    "dead",
    "of-a-later-docker",
  ),
  exitCode: fc.constantFrom(0, 1, 78, 127, 137, 139, 143, 255),
  oomKilled: fc.boolean(),
  restartCount: fc.nat(5),
  health: fc.option(
    fc.record({ status: fc.constantFrom("starting", "healthy", "unhealthy"), lastOutput: anyLine }),
  ),
  stats: fc.record({ cpuPercent: fc.nat(200), memoryPercent: fc.nat(100) }),
});

describe("on any evidence", () => {
  test("there is a cause and a fix, and every quoted line is exactly as printed", async () => {
    const property = fc.property(
      anyFacts,
      fc.array(anyLine, { maxLength: 30 }),
      fc.boolean(),
      (facts, lines, hasState) => {
        const evidence = evidenceOf(facts, lines);
        const finding = diagnoseByRules(
          hasState ? evidence : { ...evidence, state: fail("timed_out", "Docker did not answer") },
        );
        expect(finding.cause).toMatch(/^\S.*\.$/s);
        expect(finding.fix).not.toBe("");
        expect(finding.evidence.length).toBeLessThanOrEqual(MAX_QUOTES);
        for (const { source, text } of finding.evidence) if (source === "logs") expect(lines).toContain(text);
      },
    );
    await fc.assert(property, { seed: 20_260_304, numRuns: 1500 });
  });

  test("a line's colours change nothing", () => {
    for (const { title, evidence } of readCases()) {
      if (!evidence.logs.ok) continue;
      const lines = evidence.logs.value.lines.map(({ at, text }) => ({
        at,
        text: `\u001b[1;31m${text}\u001b[0m\r`,
      }));
      const { evidence: _plainQuotes, ...plain } = diagnoseByRules(evidence);
      expect(
        diagnoseByRules({ ...evidence, logs: succeed({ lines, truncated: false }) }),
        title,
      ).toMatchObject(plain);
    }
  });

  test("patterns see only the two ends of a long line", () => {
    const [line] = readLines([{ at: null, text: `start ${"x".repeat(60_000)} end` }]);
    expect(line?.message).toMatch(/^start x{1,700} … x{1,300} end$/);
  });
});

describe("the signature table", () => {
  const patterns = [...SIGNATURES.flatMap((signature) => signature.patterns), ...HARMLESS];

  test("has no unbounded repeat, and no repeated group that holds a repeat of any character", () => {
    const skeleton = ({ source }: RegExp) => source.replaceAll(/\\.|\[(?:\\.|[^\]\\])*\]/g, "x");
    expect(patterns.filter((pattern) => /[*+]|,\}|\.\{[^()]*\)\{/.test(skeleton(pattern)))).toEqual([]);
  });

  test("names no group twice in one pattern, which Node 22 cannot load", () => {
    const repeatsName = ({ source }: RegExp) => /\(\?<(\w+)>.*\(\?<\1>/.test(source);
    expect(patterns.filter(repeatsName)).toEqual([]);
  });

  test("keeps no state between lines", () => {
    expect(patterns.filter(({ global, sticky }) => global || sticky)).toEqual([]);
  });

  test("gives each signature an id of its own", () => {
    expect(new Set(SIGNATURES.map(({ id }) => id)).size).toBe(SIGNATURES.length);
  });
});
