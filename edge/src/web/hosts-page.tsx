import type { TaskOffer } from "@deckhand/shared/tasks";
import type { JSX } from "hono/jsx/jsx-runtime";
import { newRouter } from "../api/router.ts";
import { type HostView, viewHosts } from "../hosts/host-view.ts";
import { count, listed, sentence } from "../wording.ts";
import { Layout } from "./parts/layout.tsx";
import { Badge, Time } from "./parts/marks.tsx";

export const hostPages = newRouter();

hostPages.get("/hosts", (c) => {
  const hosts = viewHosts(c.env);
  return c.html(
    <Layout title="Hosts" section="Hosts" live="/hosts">
      <h1 id="title">Hosts</h1>
      <section id="hosts">
        {hosts.length === 0 ? (
          <p class="empty">No host has been added yet.</p>
        ) : (
          <ul class="rows">
            {hosts.map((host) => (
              <HostRow {...host} />
            ))}
          </ul>
        )}
      </section>
    </Layout>,
  );
});

function HostRow(host: HostView): JSX.Element {
  return (
    <li class="row">
      <HostFacts {...host} isLink />
    </li>
  );
}

export function HostFacts({
  name,
  online,
  docker,
  tasks,
  version,
  connectedAt,
  isLink,
}: HostView & { isLink?: boolean }): JSX.Element {
  const state = docker.ok ? "Docker answers." : sentence(docker.reason ?? "Docker does not answer");
  return (
    <>
      <p class="heading">
        {isLink ? (
          <a href={`/hosts/${name}`}>
            <strong>{name}</strong>
          </a>
        ) : (
          <span>{state}</span>
        )}
        <Badge tone={online ? (docker.ok ? "good" : "warn") : "bad"}>
          {online ? (docker.ok ? "Online" : "Docker down") : "Offline"}
        </Badge>
      </p>
      {isLink && (
        <p>
          {state} {docker.ok && <a href={`/hosts/${name}`}>See its containers</a>}
        </p>
      )}
      {tasks && tasks.profiles.length > 0 && <Offer {...tasks} />}
      {connectedAt && (
        <p class="hint">
          Agent {version}, last connected <Time at={connectedAt} />
        </p>
      )}
    </>
  );
}

function Offer({ capacity, profiles, telemetry }: TaskOffer): JSX.Element {
  return (
    <>
      <p>
        It runs {count(capacity, "task")} at once, as {listed(profiles.map(({ name }) => name))}.
      </p>
      {profiles.map(
        ({ name, fault }) =>
          fault && (
            <p class="banner bad">
              The profile {name} is broken. {sentence(fault)}
            </p>
          ),
      )}
      {(telemetry.state === "broken" || telemetry.state === "overdue") && (
        <p class="banner warn">
          Tasks run without telemetry. {telemetry.reason && sentence(telemetry.reason)}
        </p>
      )}
    </>
  );
}
