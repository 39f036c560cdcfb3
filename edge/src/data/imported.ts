import * as z from "zod";

export const imported = z.object({
  rows: z.int(),
  admitted: z.array(z.string()).meta({ description: "The tokens and hosts that were not let in before." }),
});
export type Imported = z.infer<typeof imported>;
