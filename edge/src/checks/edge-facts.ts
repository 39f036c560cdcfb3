import * as z from "zod";

export const edgeFacts = z.object({
  version: z.string(),
  now: z.number().meta({ description: "In epoch milliseconds." }),
  url: z.string(),
  revision: z.string().nullable().meta({ description: "Changes with each `deckhand configure`." }),
});
