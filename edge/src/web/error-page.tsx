import type { Context } from "hono";
import type { Refusal } from "../api/refusal.ts";
import { Layout } from "./parts/layout.tsx";

export function errorPage(c: Context, { status, message }: Refusal): Response | Promise<Response> {
  const title = status === 404 ? "Not found" : "That did not work";
  return c.html(
    <Layout title={title}>
      <section class="card narrow">
        <h1>{title}</h1>
        <p>{message}</p>
        <a href="/">{status === 401 ? "Sign in" : "Back to the overview"}</a>
      </section>
    </Layout>,
    status,
  );
}
