import { DurableObject } from "cloudflare:workers";
import { PING, PONG } from "@deckhand/shared/protocol";
import { AlertStore } from "../alerts/alert-store.ts";
import { checkRepeat } from "../alerts/repeat.ts";
import { Refusal } from "../api/refusal.ts";
import { app } from "../app.ts";
import { Passes } from "../auth/passes.ts";
import { RestartHistory } from "../diagnosis/memory/restart-history.ts";
import { consultModel } from "../diagnosis/model/consult.ts";
import { ModelClient } from "../diagnosis/model/model-client.ts";
import { TokenBudget } from "../diagnosis/model/token-budget.ts";
import { BUILT_IN_RUNBOOKS } from "../diagnosis/runbooks/built-in.ts";
import { RunbookStore } from "../diagnosis/runbooks/runbook-store.ts";
import { receiveFrame } from "../hosts/frames.ts";
import { HostLink } from "../hosts/host-link.ts";
import { HostStore } from "../hosts/host-store.ts";
import { Ledger } from "../hosts/ledger.ts";
import { advanceIncident } from "../incidents/advance.ts";
import { IncidentStore } from "../incidents/incident-store.ts";
import { SettingsError, readSettings } from "../settings.ts";
import { Database } from "../storage/database.ts";
import { Jobs } from "../storage/jobs.ts";
import { migrate } from "../storage/migrate.ts";
import { LivePages } from "../web/live-pages.ts";
import { FLEET_MIGRATIONS } from "./fleet-migrations.ts";
import type { JobKind, Services } from "./services.ts";

export interface Env {
  FLEET: DurableObjectNamespace;
}

/** Holds a fleet's state and sockets, and hands each event to the folder that owns it. */
export class Fleet extends DurableObject<Env> {
  #wired: Services | undefined;

  override async fetch(request: Request): Promise<Response> {
    try {
      return await app.fetch(request, this.#services);
    } catch (error) {
      if (error instanceof SettingsError)
        return new Refusal(503, "misconfigured", error.message).toResponse();
      throw error;
    }
  }

  override alarm(): void {
    this.#services.jobs.onAlarm();
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void {
    receiveFrame(this.#services, socket, message);
  }

  override webSocketClose(socket: WebSocket): void {
    this.#services.link.drop(socket, 1000, "closed");
  }

  override webSocketError(socket: WebSocket): void {
    this.#services.link.drop(socket, 1011, "socket error");
  }

  get #services(): Services {
    return (this.#wired ??= wire(this.ctx, this.env));
  }
}

function wire(ctx: DurableObjectState, env: Env): Services {
  const settings = readSettings(env);
  const db = new Database(ctx.storage);
  migrate(db, FLEET_MIGRATIONS);
  ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair(PING, PONG));

  const live = new LivePages(ctx);
  const services: Services = {
    settings,
    db,
    live,
    jobs: new Jobs<JobKind>(db, ctx.storage, {
      incident: (id) => advanceIncident(services, id),
      repeat: (id) => checkRepeat(services, Number(id)),
      model: (id) => consultModel(services, id),
    }),
    passes: new Passes(db),
    hosts: new HostStore(db),
    link: new HostLink(ctx, () => live.changed()),
    ledger: new Ledger(db),
    alerts: new AlertStore(db),
    incidents: new IncidentStore(db, () => live.changed()),
    restarts: new RestartHistory(db),
    runbooks: new RunbookStore(db, BUILT_IN_RUNBOOKS),
    model: settings.model && new ModelClient(settings.model, new TokenBudget(db, settings.model.dailyTokens)),
  };
  services.jobs.wake();
  return services;
}
