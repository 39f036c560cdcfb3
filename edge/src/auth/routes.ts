import { createRoute } from "@hono/zod-openapi";
import * as z from "zod";
import { json, newRouter, refusals } from "../api/router.ts";
import { isoTime } from "../wording.ts";
import { operatorToken, publicOrigin } from "./session.ts";
import { needs } from "./tokens.ts";

export const authRoutes = newRouter();

authRoutes.openapi(
  createRoute({
    method: "post",
    path: "/api/signin-links",
    summary: "Make a link that signs a browser in",
    ...needs("operator"),
    responses: { 201: json("The link.", z.object({ url: z.string(), expiresAt: z.string() })), ...refusals },
  }),
  (c) => {
    const { code, expiresAt } = c.env.passes.issue("link", operatorToken(c), "operator");
    return c.json({ url: `${publicOrigin(c)}/signin?code=${code}`, expiresAt: isoTime(expiresAt) }, 201);
  },
);
