import * as z from "zod";

const words = z.array(z.string()).nullish();
const flag = z.boolean().default(false);

/** How a container was set up. It holds secrets and the host's paths, so it never leaves the host. */
export interface Setup {
  imageId: string;
  /** The entrypoint, then the command. */
  command: string[];
  /** As `NAME=value`. */
  environment: string[];
  /** By destination: a volume's name, or a path on the host. */
  mountSources: Record<string, string>;
  stopSignal: string | null;
  removesItself: boolean;
  /** As with `-it`. */
  hasTerminal: boolean;
  /** Made without `--detach`, which `docker create` is too. */
  expectsAttach: boolean;
}

/** Reads a `Setup` from one container of `docker container inspect`. */
export const inspectedSetup = z
  .object({
    Image: z.string().default(""),
    Config: z.object({
      Entrypoint: words,
      Cmd: words,
      Env: words,
      StopSignal: z.string().nullish(),
      Tty: flag,
      OpenStdin: flag,
      AttachStdout: flag,
    }),
    HostConfig: z.object({ AutoRemove: flag }),
    Mounts: z
      .array(z.object({ Destination: z.string(), Name: z.string().nullish(), Source: z.string().nullish() }))
      .nullish(),
  })
  .transform(({ Image, Config, HostConfig, Mounts }): Setup => ({
    imageId: Image,
    command: [...(Config.Entrypoint ?? []), ...(Config.Cmd ?? [])],
    environment: Config.Env ?? [],
    mountSources: Object.fromEntries(
      (Mounts ?? []).map(({ Destination, Name, Source }) => [Destination, Name || Source || ""]),
    ),
    stopSignal: Config.StopSignal || null,
    removesItself: HostConfig.AutoRemove,
    hasTerminal: Config.Tty && Config.OpenStdin,
    expectsAttach: Config.AttachStdout,
  }));
