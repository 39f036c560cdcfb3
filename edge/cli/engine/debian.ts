import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline/promises";
import { execa } from "execa";

export function findProgram(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/sbin"];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function isRootOnDebian(): boolean {
  if (process.getuid?.() !== 0 || !existsSync("/etc/os-release")) return false;
  return /^ID(_LIKE)?=.*\b(debian|ubuntu)\b/m.test(readFileSync("/etc/os-release", "utf8"));
}

/** Installs the Debian package of each program that is missing, or throws a line that names what to install. */
export async function ensurePrograms(packageOfProgram: Record<string, string>): Promise<void> {
  const missing = Object.entries(packageOfProgram).filter(([program]) => !findProgram(program));
  await installPackages([...new Set(missing.map(([, name]) => name))]);
}

export async function installPackages(packages: string[]): Promise<void> {
  if (packages.length === 0) return;
  const names = packages.join(" ");
  if (!isRootOnDebian() || !(await mayInstall(names))) {
    throw new Error(`Install these first (their names on Debian and Ubuntu): ${names}`);
  }
  console.error(`Installing ${names} …`);
  const apt = execa({ env: { DEBIAN_FRONTEND: "noninteractive" }, stdin: "ignore" });
  const options = ["-qq", "-o", "DPkg::Lock::Timeout=300"];
  // One broken source in the user's list should not stop an install that the others can serve.
  await apt("apt-get", [...options, "update"], { reject: false });
  await apt("apt-get", [...options, "install", "-y", "--no-install-recommends", ...packages]);
}

async function mayInstall(names: string): Promise<boolean> {
  if (!process.stdin.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question(`Install ${names} with apt? [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}
