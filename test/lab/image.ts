import { createHash } from "node:crypto";
import { chmod, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { findProgram, isRootOnDebian } from "../../edge/cli/engine/debian.ts";
import { docker } from "../support/containers.ts";

const TOOLS = ["busybox-static", "dash", "bash", "curl", "openssl"];
const PYTHON = ["python3", "gunicorn", "python3-psycopg2", "python3-redis"];
const RUNTIMES = ["nodejs", "ruby", "php-cli", "default-jre-headless"];
const SERVERS = ["nginx", "haproxy", "caddy", "redis-server", "postgresql", "mariadb-server-core"];
const PACKAGES = [...TOOLS, ...PYTHON, ...RUNTIMES, ...SERVERS];
/** Large, and never used by the faults. */
const LEFT_OUT = [
  "./usr/share/doc",
  "./usr/share/man",
  "./usr/share/locale",
  "libLLVM*",
  "libz3*",
  "bitcode",
];
const PATH = "/usr/sbin:/usr/bin:/usr/lib/jvm/default-java/bin:/usr/lib/postgresql/current/bin:/links";

/** Makes one image that holds all the lab's programs. Debian's packages are unpacked into it, not installed on the machine. */
export async function ensureLabImage(): Promise<string> {
  const image = `deckhand-lab:${createHash("sha256").update(PACKAGES.join()).digest("hex").slice(0, 12)}`;
  if (await docker("image", "ls", "--quiet", image)) return image;
  if (!findProgram("apt-get"))
    throw new Error(
      "The lab makes its image with apt, so it needs Debian. `scripts/lab --recorded` runs anywhere.",
    );
  console.error("Making the lab's image from Debian's packages (about 200 MB to download) …");
  const folder = await mkdtemp(join(tmpdir(), "deckhand-lab-image-"));
  try {
    const root = join(folder, "root");
    await unpack(await download(join(folder, "packages")), root);
    await configure(root);
    await execa("tar", ["-C", root, "--owner=0", "--group=0", "-c", "."], { buffer: false }).pipe("docker", [
      "import",
      "--change",
      `ENV PATH=${PATH}`,
      "-",
      image,
    ]);
    return image;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function download(folder: string): Promise<string[]> {
  await mkdir(join(folder, "partial"), { recursive: true });
  if (isRootOnDebian()) await execa("apt-get", ["-qq", "update"], { reject: false });
  // Told that nothing is installed, apt fetches every dependency.
  const options = [
    "Dir::State::status=/dev/null",
    `Dir::Cache::archives=${folder}`,
    "Dir::Cache::pkgcache=",
    "Debug::NoLocking=1",
  ];
  await execa("apt-get", [
    ...options.flatMap((option) => ["-o", option]),
    "install",
    "-qq",
    "--download-only",
    "--no-install-recommends",
    ...PACKAGES,
  ]);
  return (await readdir(folder)).filter((file) => file.endsWith(".deb")).map((file) => join(folder, file));
}

async function unpack(archives: string[], root: string): Promise<void> {
  for (const merged of ["bin", "sbin", "lib", "lib64"]) {
    await mkdir(join(root, "usr", merged), { recursive: true });
    await symlink(`usr/${merged}`, join(root, merged));
  }
  const exclusions = LEFT_OUT.map((pattern) => `--exclude=${pattern}`);
  for (const archive of archives) {
    await execa("dpkg-deb", ["--fsys-tarfile", archive], { buffer: false }).pipe("tar", [
      "-xp",
      "-C",
      root,
      "--keep-directory-symlink",
      ...exclusions,
    ]);
  }
}

/** Does the little that the packages' own install scripts would have. */
async function configure(root: string): Promise<void> {
  for (const folder of ["links", "data", "tmp", "run"]) await mkdir(join(root, folder), { recursive: true });
  for (const folder of ["data", "tmp"]) await chmod(join(root, folder), 0o1777);
  await writeFile(
    join(root, "etc/passwd"),
    "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/tmp:/bin/sh\n",
  );
  await writeFile(join(root, "etc/group"), "root:x:0:\nnogroup:x:65534:\n");
  const { stdout: applets } = await execa(join(root, "usr/bin/busybox"), ["--list"], { lines: true });
  for (const applet of applets) await symlink("/usr/bin/busybox", join(root, "links", applet));
  const [postgres = ""] = await readdir(join(root, "usr/lib/postgresql"));
  await symlink(postgres, join(root, "usr/lib/postgresql/current"));
  const php = (await readdir(join(root, "usr/bin"))).find((program) => /^php\d/.test(program));
  await symlink(`/usr/bin/${php}`, join(root, "links/php"));
}
