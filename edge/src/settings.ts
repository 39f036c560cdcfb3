import * as z from "zod";

/** A variable as people set it: stray spaces are dropped, and an empty one is unset. */
export function variable<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim() || undefined : value), schema);
}

export function wholeNumber(least: number, most: number, fallback: number): z.ZodType<number> {
  const error = `must be a whole number from ${least} to ${most}`;
  return variable(
    z.coerce.number({ error }).int({ error }).min(least, { error }).max(most, { error }).default(fallback),
  );
}

const address = variable(
  z.url({ protocol: /^https?$/, error: "must be an http or https address" }).optional(),
);
const secret = variable(z.string().min(16, { error: "must be at least 16 characters long" }).optional());

const text = variable(z.string().optional());
const jsonObject = variable(
  z
    .string()
    .default("{}")
    .transform((json, context) => {
      try {
        return z.record(z.string(), z.unknown()).parse(JSON.parse(json));
      } catch {
        context.addIssue("must be a JSON object");
        return z.NEVER;
      }
    }),
);

const variables = z.object({
  DECKHAND_OPERATOR_TOKEN: secret,
  DECKHAND_ALERT_TOKEN: secret,
  DECKHAND_PUBLIC_URL: address,
  DECKHAND_VERIFY_SECONDS: wholeNumber(1, 3600, 30),
  DECKHAND_PROPOSAL_SECONDS: wholeNumber(1, 86_400, 1800),
  DECKHAND_MODEL: text,
  OPENAI_API_KEY: text,
  OPENAI_BASE_URL: text,
  DECKHAND_MODEL_BODY: jsonObject,
  DECKHAND_MODEL_SECONDS: wholeNumber(1, 600, 60),
  DECKHAND_MODEL_CONCURRENCY: wholeNumber(1, 6, 2),
  DECKHAND_MODEL_DAILY_TOKENS: wholeNumber(1, 1_000_000_000, 500_000),
  DECKHAND_MODEL_LOG_CHARACTERS: wholeNumber(500, 64_000, 6000),
});

export const VARIABLE_NAMES = Object.keys(variables.shape);

export interface ModelSettings {
  name: string;
  apiKey: string | undefined;
  baseUrl: string | undefined;
  /** Added to every request, for what one server needs and others refuse. */
  extraBody: Record<string, unknown>;
  callMs: number;
  concurrency: number;
  dailyTokens: number;
  logCharacters: number;
}

export interface Settings {
  model: ModelSettings | null;
  operatorToken: string | undefined;
  alertToken: string | undefined;
  publicOrigin: string | undefined;
  verifyMs: number;
  proposalMs: number;
}

export class SettingsError extends Error {}

/** Throws a `SettingsError` that names each wrong variable and never shows a value. */
export function readVariables<Values>(schema: z.ZodType<Values>, env: object): Values {
  const result = schema.safeParse(env);
  if (result.success) return result.data;
  throw new SettingsError(
    result.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`).join(" "),
  );
}

export function readSettings(env: object): Settings {
  const values = readVariables(variables, env);
  if (values.DECKHAND_ALERT_TOKEN && values.DECKHAND_ALERT_TOKEN === values.DECKHAND_OPERATOR_TOKEN) {
    throw new SettingsError("DECKHAND_ALERT_TOKEN must differ from DECKHAND_OPERATOR_TOKEN.");
  }
  return {
    model: readModelSettings(values),
    operatorToken: values.DECKHAND_OPERATOR_TOKEN,
    alertToken: values.DECKHAND_ALERT_TOKEN,
    publicOrigin: values.DECKHAND_PUBLIC_URL && new URL(values.DECKHAND_PUBLIC_URL).origin,
    verifyMs: values.DECKHAND_VERIFY_SECONDS * 1000,
    proposalMs: values.DECKHAND_PROPOSAL_SECONDS * 1000,
  };
}

function readModelSettings(values: z.infer<typeof variables>): ModelSettings | null {
  // Other programs set the OPENAI variables too, so they mean nothing until a model is named.
  if (values.DECKHAND_MODEL === undefined) return null;
  const { OPENAI_BASE_URL: baseUrl } = readVariables(z.object({ OPENAI_BASE_URL: address }), values);
  return {
    name: values.DECKHAND_MODEL,
    apiKey: values.OPENAI_API_KEY,
    baseUrl,
    extraBody: values.DECKHAND_MODEL_BODY,
    callMs: values.DECKHAND_MODEL_SECONDS * 1000,
    concurrency: values.DECKHAND_MODEL_CONCURRENCY,
    dailyTokens: values.DECKHAND_MODEL_DAILY_TOKENS,
    logCharacters: values.DECKHAND_MODEL_LOG_CHARACTERS,
  };
}
