import { ACTIONS } from "@deckhand/shared/actions";
import * as z from "zod";
import { parameter, typedText, word } from "../api/router.ts";
import { STATUSES } from "./incident.ts";

// What people send about incidents, by API and by form alike.

export const MAX_REMARK_LENGTH = 2000;

const reason = typedText(MAX_REMARK_LENGTH)
  .nullish()
  .transform((text) => text || undefined);

export const decisionRequest = z.object({
  proposalId: z.string().trim().toLowerCase(),
  action: word(ACTIONS)
    .nullish()
    .transform((action) => action ?? undefined),
  reason,
});

export const dismissalRequest = z.object({ reason });

export const placeRequest = z.object({
  host: z.string().trim().toLowerCase(),
  container: z.string().trim().optional(),
});

export const noteRequest = z.object({ note: typedText(MAX_REMARK_LENGTH) });

export const listRequest = z.object({
  container: parameter(z.string()),
  host: parameter(z.string().toLowerCase()),
  status: parameter(word(STATUSES)),
  limit: parameter(z.coerce.number().int().min(1).max(200, "at most 200")),
  cursor: parameter(z.coerce.number({ error: "not a cursor from this list" }).int().positive()),
});
