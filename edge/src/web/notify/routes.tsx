import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { Refusal, asRefusal } from "../../api/refusal.ts";
import { type AppEnv, newRouter } from "../../api/router.ts";
import { viewChannels } from "../../notify/channel-view.ts";
import { sendTest } from "../../notify/delivery.ts";
import { endSilence, startSilence } from "../../notify/silences/actions.ts";
import { silenceRequest } from "../../notify/silences/requests.ts";
import { sentence } from "../../wording.ts";
import { type Fields, readForm } from "../parts/form.ts";
import { NotificationsPage } from "./notifications-page.tsx";

const FORMS: Record<string, (c: Context<AppEnv>, typed: Fields) => unknown> = {
  silences: (c, typed) => startSilence(c.env, silenceRequest.parse(typed), c.get("actor")),
  "silences/:id/end": (c) => endSilence(c.env, c.req.param("id") ?? ""),
  "channels/:name/test": async (c) => {
    const delivery = await sendTest(c.env, c.req.param("name") ?? "", c.get("actor"));
    if (delivery.outcome !== "sent")
      throw new Refusal(424, "not_sent", `The test was not sent. ${sentence(delivery.reason)}`);
  },
};

export const notifyPages = newRouter();

notifyPages.get("/notifications", (c) => show(c));

for (const [path, act] of Object.entries(FORMS)) {
  notifyPages.post(`/notifications/${path}`, async (c) => {
    const typed = await readForm(c);
    try {
      await act(c, typed);
      return c.redirect("/notifications", 303);
    } catch (error) {
      const { message, status } = asRefusal(error);
      return show(c, typed, message, status);
    }
  });
}

function show(
  c: Context<AppEnv>,
  typed: Fields = {},
  problem?: string,
  status?: ContentfulStatusCode,
): Response | Promise<Response> {
  const props = { channels: viewChannels(c.env), silences: c.env.silences.active(), typed, problem };
  return c.html(<NotificationsPage {...props} />, status);
}
