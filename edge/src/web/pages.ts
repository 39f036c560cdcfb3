import { Refusal } from "../api/refusal.ts";
import { newRouter } from "../api/router.ts";
import { sameOrigin, signedIn } from "../auth/session.ts";
import { hostPages } from "./hosts-page.tsx";
import { containerPages } from "./hosts/host-page.tsx";
import { incidentPages } from "./incidents/routes.tsx";
import { notifyPages } from "./notify/routes.tsx";
import { overviewPages } from "./overview/overview-page.tsx";
import { runbookPages } from "./runbooks/routes.tsx";
import { auditPages } from "./set-up/audit-page.tsx";
import { checkPages } from "./set-up/checks-page.tsx";
import { connectionPages } from "./set-up/connections-page.tsx";
import { peoplePages } from "./set-up/people-page.tsx";
import { signinPages } from "./signin-page.tsx";
import { taskPages } from "./tasks/routes.tsx";

export const pages = newRouter();

pages.use("/signin", sameOrigin);
// A path that ends in `/*` also covers the path before it.
for (const path of [
  "/",
  "/live",
  "/signout",
  "/setup/*",
  "/audit",
  "/people/*",
  "/hosts/*",
  "/incidents/*",
  "/notifications/*",
  "/runbooks/*",
  "/tasks/*",
])
  pages.use(path, sameOrigin, signedIn);

for (const routes of [
  signinPages,
  overviewPages,
  connectionPages,
  checkPages,
  peoplePages,
  auditPages,
  incidentPages,
  taskPages,
  hostPages,
  containerPages,
  runbookPages,
  notifyPages,
])
  pages.route("/", routes);

pages.get("/live", (c) => {
  if (c.req.header("upgrade")?.toLowerCase() === "websocket") return c.env.live.accept();
  throw new Refusal(426, "upgrade_required", "This route is a WebSocket.");
});
