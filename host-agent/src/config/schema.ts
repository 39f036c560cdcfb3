import * as z from "zod";

const text = (expected: string): z.ZodString => z.string(expected).trim().min(1, expected);

const PATTERN = 'a container name, in which * stands for any characters, such as "web-*"';
const patterns = z.array(
  text(PATTERN).regex(/^[\w.*-]*$/, PATTERN),
  'a list of container name patterns, such as ["web-*"]',
);
const allowAndDeny = { allow: patterns.default(["*"]), deny: patterns.default([]) };

const COUNT = "a whole number from 0 to 1000";
const LOKI_URL =
  'an http:// or https:// address with no user or password in it, such as "http://localhost:3100"';
const LABEL = 'a Loki label name, such as "container"';
const HEADER = "text in quotes, of ASCII letters, digits and punctuation";

export const configSchema = table({
  edge: table({
    url: text("the edge's address, in quotes").optional(),
    token: text("the agent's token, in quotes").optional(),
  }).prefault({}),
  restart: table({
    ...allowAndDeny,
    max_per_hour: z.int(COUNT).min(0, COUNT).max(1000, COUNT).default(6),
  }).prefault({}),
  logs: table(allowAndDeny).prefault({}),
  loki: table({
    url: text(LOKI_URL).refine(isPlainHttpUrl, LOKI_URL).optional(),
    tenant: text(HEADER)
      .regex(/^[!-~]*$/, HEADER)
      .optional(),
    label: text(LABEL)
      .regex(/^[a-zA-Z_]\w*$/, LABEL)
      .default("container"),
    username: text("text in quotes").optional(),
    password: text("text in quotes").optional(),
  }).prefault({}),
  watch: table({ enabled: z.boolean("true or false").default(true) }).prefault({}),
  profiles: z
    .record(
      z.string(),
      z.looseObject({}, "a table, such as [profiles.default]"),
      "tables such as [profiles.default]",
    )
    .default({}),
});
export type Config = z.infer<typeof configSchema>;

/** Each message in this file says what is allowed, and completes "expected …". */
function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? `one of ${keys}` : `a table with the keys ${keys}`,
  });
}

function isPlainHttpUrl(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && url.username === "" && url.password === "";
}
