import * as z from "zod";
import { duration, imageName, table, text, wholeNumber } from "./fields.ts";
import { PRESET_NAMES } from "./presets.ts";

export const DEFAULT_TASK_IMAGE = "deckhand-task";

const COMMAND =
  'a shell command in quotes, or a list of a program and its arguments, such as ["npm", "test"]';
const command = z
  .union([text(COMMAND), z.array(z.string()).min(1, COMMAND)], COMMAND)
  .transform((written) => (typeof written === "string" ? ["sh", "-c", written] : written));

const REPOSITORY = 'owner/name, in which * stands for any characters, such as "acme/*"';
const repositoryPattern = text(REPOSITORY)
  .max(200, REPOSITORY)
  .regex(/^(?:\*|[\w*-]+\/[\w.*-]+)$/, REPOSITORY)
  .transform((pattern) => pattern.replace(/\.git$/, ""));

const HOST =
  'a host\'s name with an optional port and no IP address, such as "example.com" or "*.example.com:8443"';
/** As `name:port`. */
const hostPattern = text(HOST)
  .toLowerCase()
  .regex(/^(?:\*\.)?(?:[\w-]+\.)*(?!0x)[a-z][\w-]*(?::[1-9]\d{0,4})?$/, HOST)
  .transform((host) => (host.includes(":") ? host : `${host}:443`));
const hostPatterns = z.array(hostPattern, 'a list of hosts, such as ["example.com"]').default([]);

const PRESET = `one of ${PRESET_NAMES.join(", ")}`;
const MEMORY = 'a size of 16 MB or more with its unit, such as "512m" or "4g"';
const SIZE = /^(\d+(?:\.\d+)?) *([mg])(?:i?b)?$/;
/** In bytes. */
const memory = text(MEMORY)
  .toLowerCase()
  .transform((written) => {
    const [, count, unit] = SIZE.exec(written) ?? [];
    return Math.round(Number(count) * (unit === "g" ? 2 ** 30 : 2 ** 20));
  })
  .refine((bytes) => bytes >= 16 * 2 ** 20, MEMORY);

const CPUS = "a number of cores from 0.1 to 256";
const DOLLARS = "a number of dollars above 0, such as 5";

export const profileSchema = table({
  image: imageName.default(DEFAULT_TASK_IMAGE),
  command: command.optional(),
  review_command: command.optional(),
  setup: command.optional(),
  test: command.optional(),
  time_limit: duration.prefault("30m"),
  isolated: z.boolean("true or false").default(true),
  repositories: z
    .array(repositoryPattern, 'a list of repositories, such as ["acme/shop"]')
    .max(200, "at most 200 patterns")
    .default([]),
  presets: z
    .array(text(PRESET).toLowerCase().pipe(z.enum(PRESET_NAMES, PRESET)), 'a list, such as ["npm"]')
    .default([]),
  allow: hostPatterns,
  allow_private: hostPatterns,
  memory: memory.prefault("4g"),
  cpus: z.number(CPUS).min(0.1, CPUS).max(256, CPUS).default(2),
  pids: wholeNumber(16, 65_536).default(1024),
  max_usd: z.number(DOLLARS).positive(DOLLARS).default(5),
  env: z
    .record(
      z.string().regex(/^[a-zA-Z_]\w*$/),
      z.string("text in quotes"),
      'variables named with letters, digits and underscores, such as { CI = "true" }',
    )
    .default({}),
});
export type Profile = z.infer<typeof profileSchema>;
