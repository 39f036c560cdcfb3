import { readFileSync, readdirSync } from "node:fs";
import { type Facts, evidenceOf } from "../../lab/evidence.ts";

const FOLDER = new URL("cases/", import.meta.url);

/** What each word before a case's arrow says about the container. */
const WORDS: Record<string, (value: string, facts: Facts) => Facts> = {
  running: () => ({ status: "running" }),
  created: () => ({ status: "created", exitCode: 128 }),
  exited: (code) => ({ status: "exited", exitCode: Number(code) }),
  looping: (code) => ({ status: "restarting", exitCode: Number(code), restartCount: 6 }),
  healthy: () => ({ health: { status: "healthy" } }),
  unhealthy: () => ({ health: { status: "unhealthy" } }),
  oom: () => ({ oomKilled: true }),
  restarts: (count) => ({ restartCount: Number(count) }),
  memory: (percent, { stats }) => ({ stats: { ...stats, memoryPercent: Number(percent) } }),
  cpu: (percent, { stats }) => ({ stats: { ...stats, cpuPercent: Number(percent) } }),
  cores: (cores) => ({ limits: { cpuCores: Number(cores) } }),
  tmpfs: (destination) => ({ mounts: [{ type: "tmpfs", destination, readOnly: false }] }),
  alert: (alert) => ({ alert }),
};

/** Reads `cases/*.txt`, whose format is in docs/rules.md. */
export function readCases() {
  return readdirSync(FOLDER).flatMap((file) =>
    readFileSync(new URL(file, FOLDER), "utf8")
      .split(/^## /m)
      .slice(1)
      .map((text) => readCase(file, text)),
  );
}

function readCase(file: string, text: string) {
  const [title = "", summary = "", ...body] = text.trimEnd().replaceAll("␛", "\u001b").split("\n");
  const [given = [], [type, restartHelps, signature] = []] = summary
    .split(" -> ")
    .map((side) => side.split(" "));
  const facts = given.reduce<Facts>((known, word) => {
    const [name = "", value = ""] = word.split("=");
    if (!WORDS[name]) throw new Error(`${file}, ${title}: "${name}" means nothing.`);
    return { ...known, ...WORDS[name](value, known) };
  }, {});
  const marked = (marks: string) =>
    body.filter((line) => marks.includes(line[0] ?? " ")).map((line) => line.slice(2));
  const [probe] = marked("?");
  const [startError] = marked("!");
  if (probe) facts.health = { ...facts.health, lastOutput: probe };
  if (startError) facts.startError = startError;
  return {
    title: `${file.replace(".txt", "")}: ${title}`,
    evidence: evidenceOf(facts, marked(" >")),
    expected: { type, restartHelps, ...(signature ? { signature } : {}) },
    decisive: marked(">")[0] ?? probe ?? startError,
    causeNames: marked("="),
  };
}
