import { createRoute } from "@hono/zod-openapi";
import * as z from "zod";
import { json, newRouter, parameter, refusals } from "../api/router.ts";
import { isoTime } from "../wording.ts";
import { UNNAMED, personName } from "./names.ts";
import { operatorToken, publicOrigin } from "./session.ts";
import { needs } from "./tokens.ts";

export const authRoutes = newRouter();

authRoutes.openapi(
  createRoute({
    method: "post",
    path: "/api/signin-links",
    summary: "Make a link that signs a browser in",
    ...needs("operator"),
    request: { query: z.object({ name: parameter(personName) }) },
    responses: { 201: json("The link.", z.object({ url: z.string(), expiresAt: z.string() })), ...refusals },
  }),
  (c) => {
    const name = c.req.valid("query").name || UNNAMED;
    const { code, expiresAt } = c.env.passes.issue("link", operatorToken(c), name);
    return c.json({ url: `${publicOrigin(c)}/signin?code=${code}`, expiresAt: isoTime(expiresAt) }, 201);
  },
);
