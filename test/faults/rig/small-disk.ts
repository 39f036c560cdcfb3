import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

const MEBIBYTES = 8;

/** A tmpfs in a mount namespace of its own, so that it goes with this process however that ends. */
export async function mountSmallDisk(mountPoint: string) {
  await mkdir(mountPoint);
  const script = `mount -t tmpfs -o size=${MEBIBYTES}m tmpfs "$0" && echo mounted && exec cat`;
  const holder = execa("unshare", ["--mount", "sh", "-c", script, mountPoint], { detached: true });
  await Promise.race([once(holder.stdout, "data"), holder]);
  const path = join(`/proc/${holder.pid}/root`, mountPoint);
  const filler = join(path, "filler");
  return {
    path,
    async fill() {
      const error = await writeFile(filler, Buffer.alloc((MEBIBYTES + 1) * 2 ** 20)).catch(
        (thrown) => thrown,
      );
      if (error?.code !== "ENOSPC") throw new Error("The disk did not fill.", { cause: error });
    },
    free: () => rm(filler),
    async stop() {
      holder.stdin.end();
      await holder;
    },
  };
}
