import * as z from "zod";

/** A connection's nodes, without those that the token may not see. */
export function nodes<Node>(node: z.ZodType<Node>): z.ZodType<Node[]> {
  return z
    .object({ nodes: z.array(node.nullable()) })
    .transform((page) => page.nodes.filter((one) => one !== null));
}

/** Null for an account that was deleted. */
export const login = z
  .object({ login: z.string() })
  .nullable()
  .transform((actor) => actor?.login ?? null);

export const instant = z.iso.datetime({ offset: true }).transform((time) => Date.parse(time));

export function ownerAndName(repository: string): { owner: string; name: string } {
  const [owner = "", name = ""] = repository.split("/");
  return { owner, name };
}
