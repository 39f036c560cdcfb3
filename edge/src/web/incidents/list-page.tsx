import type { JSX } from "hono/jsx/jsx-runtime";
import type { AlertTest } from "../../alerts/alert-store.ts";
import type { IncidentSummary } from "../../incidents/incident-view.ts";
import { isoTime } from "../../wording.ts";
import { Layout } from "../parts/layout.tsx";
import { Time } from "../parts/marks.tsx";
import { Badges } from "./badges.tsx";

export interface Group {
  incidents: IncidentSummary[];
  /** The address of the next page. */
  more: string | null;
}

interface ListProps {
  address: string;
  open: Group;
  ended: Group;
  tests: AlertTest[];
  alertUrl: string;
}

export function ListPage({ address, open, ended, tests, alertUrl }: ListProps): JSX.Element {
  const waiting = open.incidents.filter(({ status }) => status === "awaiting_approval").length;
  return (
    <Layout title={waiting > 0 ? `(${waiting}) Incidents` : "Incidents"} section="Incidents" live={address}>
      <h1 id="title">Incidents</h1>
      <section id="open">
        <h2>Open</h2>
        {open.incidents.length > 0 ? (
          <Rows {...open} />
        ) : (
          <p class="empty">
            Nothing is open. Alerts that are sent to <code>{alertUrl}</code> appear here.
          </p>
        )}
      </section>
      {tests.length > 0 && (
        <section id="tests">
          {tests.map(({ sender, receivedAt }) => (
            <p class="hint">
              {sender}: test received <Time at={isoTime(receivedAt)} />
            </p>
          ))}
        </section>
      )}
      {ended.incidents.length > 0 && (
        <section id="ended">
          <h2>Earlier</h2>
          <Rows {...ended} />
        </section>
      )}
    </Layout>
  );
}

function Rows({ incidents, more }: Group): JSX.Element {
  return (
    <>
      <ul class="rows">
        {incidents.map((incident) => (
          <li>
            <a class="row" href={`/incidents/${incident.id}`}>
              <p class="heading">
                <strong>{incident.container ?? incident.title}</strong>
                <Badges severity={incident.severity} status={incident.status} />
              </p>
              <p>{incident.cause ?? incident.reason ?? incident.title}</p>
              <p class="hint">
                {incident.host && `${incident.host} · `}
                <Time at={incident.openedAt} />
              </p>
            </a>
          </li>
        ))}
      </ul>
      {more && (
        <p>
          <a href={more}>Older</a>
        </p>
      )}
    </>
  );
}
