import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import type * as z from "zod";

/** Parses JSON that Docker printed. A failure never quotes it, since it may hold environment values. */
export function readJsonAnswer<T>(schema: z.ZodType<T>, json: string): Outcome<T> {
  let document: unknown;
  try {
    document = JSON.parse(json);
  } catch {
    return fail("failed", "the answer from Docker is not JSON");
  }
  const answer = schema.safeParse(document);
  if (answer.success) return succeed(answer.data);
  return fail(
    "failed",
    `the answer from Docker has an unfamiliar form (at ${answer.error.issues[0]?.path.join(".")})`,
  );
}
