import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../edge/cli/engine/debian.ts";
import { scratchFolder } from "./agent-harness.ts";

/** The real CLI behind a script that can break single calls, for an agent that is given its `env`. */
export function dockerShim() {
  const folder = scratchFolder();
  const script = `#!/bin/sh\nreal='${findProgram("docker")}'\necho "$1 $2" >>'${folder}/calls'\n. '${folder}/rules'\nexec "$real" "$@"\n`;
  writeFileSync(join(folder, "docker"), script, { mode: 0o755 });
  writeFileSync(join(folder, "calls"), "");
  /** For each start of a call, such as `network inspect`, the shell code to run first. */
  const set = (rules: Record<string, string>) => {
    const cases = Object.entries(rules).map(([start, code]) => `"${start} "*) ${code};;`);
    writeFileSync(join(folder, "rules"), `case "$* " in\n${cases.join("\n")}\nesac\n`);
  };
  set({});
  return {
    env: { PATH: `${folder}:${process.env.PATH}` },
    set,
    count: (start: string) =>
      readFileSync(join(folder, "calls"), "utf8")
        .split("\n")
        .filter((call) => `${call} `.startsWith(`${start} `)).length,
  };
}

export const failWith = (message: string) => `echo '${message}' >&2; exit 1`;
