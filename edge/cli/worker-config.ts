import { parse } from "smol-toml";
import * as z from "zod";
import wranglerToml from "../../wrangler.toml";

/** The part of wrangler.toml that describes the built Worker, wherever it runs. */
export const workerConfig = z
  .object({
    name: z.string(),
    compatibility_date: z.string(),
    compatibility_flags: z.array(z.string()),
    durable_objects: z.object({ bindings: z.array(z.object({ name: z.string(), class_name: z.string() })) }),
    exports: z.record(
      z.string(),
      z.object({ type: z.literal("durable-object"), storage: z.literal("sqlite") }),
    ),
  })
  .parse(parse(wranglerToml));
