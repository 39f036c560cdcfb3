import { copyFile, mkdir, mkdtemp, rm, symlink, chmod } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { findProgram, installPackages } from "./debian.ts";
import { type EngineHost, docker } from "./docker.ts";

const IMAGE = "deckhand-busybox";

/** Returns the name of a busybox image on the engine. It is made from the machine's own copy where there is one, so that no registry is needed. */
export async function ensureBusyboxImage(host: EngineHost): Promise<string> {
  for (const image of [IMAGE, "busybox"]) {
    if (await docker(host, ["image", "ls", "--quiet", `${image}:latest`])) return image;
  }
  if (!(await findStaticBusybox())) {
    // A private engine has no way out to a registry.
    if (host === undefined && (await docker(host, ["pull", "busybox"]).catch(() => false))) return "busybox";
    await installPackages(["busybox-static"]);
  }
  const busybox = await findStaticBusybox();
  if (!busybox) throw new Error("Install a statically linked busybox, or run `docker pull busybox`.");
  await docker(host, ["import", "--change", "ENV PATH=/bin", "-", IMAGE], await rootFilesystem(busybox));
  return IMAGE;
}

async function findStaticBusybox(): Promise<string | undefined> {
  const busybox = findProgram("busybox");
  // ldd fails on a static program.
  return busybox && (await execa("ldd", [busybox], { reject: false })).exitCode === 1 ? busybox : undefined;
}

async function rootFilesystem(busybox: string): Promise<Uint8Array> {
  const root = await mkdtemp(join(tmpdir(), "deckhand-image-"));
  try {
    await Promise.all(["bin", "etc", "tmp"].map((folder) => mkdir(join(root, folder))));
    await Promise.all([chmod(root, 0o755), chmod(join(root, "tmp"), 0o1777)]);
    await copyFile(busybox, join(root, "bin/busybox"));
    const { stdout: applets } = await execa(busybox, ["--list"], { lines: true });
    const links = applets.filter((applet) => applet !== "busybox");
    await Promise.all(links.map((applet) => symlink("busybox", join(root, "bin", applet))));
    return (await execa("tar", ["-C", root, "-c", "."], { encoding: "buffer", stripFinalNewline: false }))
      .stdout;
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
