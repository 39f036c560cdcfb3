import type { JSX } from "hono/jsx/jsx-runtime";
import { INCIDENT_TYPES } from "../../diagnosis/diagnosis.ts";
import type { IncidentFilter } from "../../incidents/incident-store.ts";
import type { IncidentSummary } from "../../incidents/incident-view.ts";
import { STATUSES } from "../../incidents/incident.ts";
import { Layout } from "../parts/layout.tsx";
import { IncidentRows } from "./rows.tsx";

interface ListProps {
  filter: Omit<IncidentFilter, "limit">;
  hosts: string[];
  incidents: IncidentSummary[];
  next: number | null;
}

export function ListPage({ filter, hosts, incidents, next }: ListProps): JSX.Element {
  const { q, status, host, type, container, cursor } = filter;
  const addressAt = (page?: number): string => {
    const given = Object.entries({ q, status, host, type, container, cursor: page?.toString() });
    return `/incidents?${new URLSearchParams(given.filter((pair): pair is [string, string] => pair[1] !== undefined)).toString()}`;
  };
  const isFiltered = [q, status, host, type, container].some(Boolean);
  return (
    <Layout title="Incidents" section="Incidents" live={addressAt(cursor)}>
      <h1 id="title">Incidents{container && ` of ${container}`}</h1>
      <form id="filters" class="filters" action="/incidents" role="search">
        {container && <input type="hidden" name="container" value={container} />}
        <input
          id="q"
          name="q"
          type="search"
          value={q}
          maxlength={200}
          aria-label="Search"
          placeholder="Name, cause, log line"
        />
        <button>Search</button>
        <Choice name="status" options={["open", ...STATUSES]} chosen={status} />
        <Choice name="host" options={[...new Set([...hosts, ...(host ? [host] : [])])]} chosen={host} />
        <Choice name="type" options={INCIDENT_TYPES} chosen={type} />
      </form>
      <section id="found">
        {incidents.length > 0 && <IncidentRows incidents={incidents} />}
        {incidents.length === 0 && (
          <p class="empty">
            {isFiltered
              ? "No incident fits. "
              : "No incident yet. One opens when a container fails, or an alert comes. "}
            {isFiltered ? <a href="/incidents">Show them all</a> : <a href="/setup">See what is connected</a>}
          </p>
        )}
        {(cursor !== undefined || next !== null) && (
          <p class="heading">
            <span>{cursor !== undefined && <a href={addressAt()}>Newest</a>}</span>
            {next !== null && <a href={addressAt(next)}>Older</a>}
          </p>
        )}
      </section>
    </Layout>
  );
}

function Choice({
  name,
  options,
  chosen,
}: {
  name: string;
  options: readonly string[];
  chosen?: string;
}): JSX.Element {
  return (
    <select id={`by-${name}`} name={name} aria-label={name}>
      <option value="">Any {name}</option>
      {options.map((option) => (
        <option value={option} selected={option === chosen}>
          {name === "host" ? option : option.replace("_", " ")}
        </option>
      ))}
    </select>
  );
}
