import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { findProgram } from "../../edge/cli/engine/debian.ts";

const FOLDER = join(import.meta.dirname, "../../.tools/compose");
const PROGRAM = join(FOLDER, "bin/docker-compose");

/** The command that runs Compose, as JSON. Debian's is version 1, which writes no `depends_on` label. */
export async function ensureCompose() {
  if (!existsSync(PROGRAM) && findProgram("micromamba"))
    await execa("micromamba", ["create", "-q", "-y", "-p", FOLDER, "-c", "conda-forge", "docker-compose=5"]);
  if (existsSync(PROGRAM)) return JSON.stringify([PROGRAM]);
  if ((await execa("docker", ["compose", "version"], { reject: false })).failed)
    throw new Error("Install Docker's Compose plugin, or micromamba, first.");
  return JSON.stringify(["docker", "compose"]);
}
