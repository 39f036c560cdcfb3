import type { AlertStore } from "../alerts/alert-store.ts";
import type { AuditLog } from "../audit/audit-log.ts";
import type { Passes } from "../auth/passes.ts";
import type { TokenStore } from "../auth/token-store.ts";
import type { WrongGuesses } from "../auth/wrong-guesses.ts";
import type { BoardStatus } from "../board/board-status.ts";
import type { RestartHistory } from "../diagnosis/memory/restart-history.ts";
import type { ModelClient } from "../diagnosis/model/model-client.ts";
import type { RunbookStore } from "../diagnosis/runbooks/runbook-store.ts";
import type { GitHubClient } from "../github/github-client.ts";
import type { EnrolmentStore } from "../hosts/enrolment-store.ts";
import type { HostLink } from "../hosts/host-link.ts";
import type { HostStore } from "../hosts/host-store.ts";
import type { Ledger } from "../hosts/ledger.ts";
import type { UsageSamples } from "../hosts/usage-samples.ts";
import type { FailureCounts } from "../incidents/failure-counts.ts";
import type { IncidentStore } from "../incidents/incident-store.ts";
import type { ToldStore } from "../notify/incidents/told-store.ts";
import type { NotifyState } from "../notify/notify-state.ts";
import type { Outbox } from "../notify/outbox.ts";
import type { SilenceStore } from "../notify/silences/silence-store.ts";
import type { ChatStore } from "../notify/telegram/chat-store.ts";
import type { Settings } from "../settings.ts";
import type { Database } from "../storage/database.ts";
import type { Jobs } from "../storage/jobs.ts";
import type { LiveOutput } from "../tasks/live-output.ts";
import type { Spend } from "../tasks/spend.ts";
import type { TaskStore } from "../tasks/task-store.ts";
import type { LivePages } from "../web/live-pages.ts";

export type JobKind =
  | "incident"
  | "repeat"
  | "model"
  | "card"
  | "queue"
  | "steps"
  | "github"
  | "board"
  | "notify"
  | "tell"
  | "buttons"
  | "silences"
  | "outages"
  | "heartbeats";

/** What a fleet's routes and jobs work with. */
export interface Services {
  readonly settings: Settings;
  readonly db: Database;
  readonly jobs: Jobs<JobKind>;
  readonly passes: Passes;
  readonly tokens: TokenStore;
  readonly wrongGuesses: WrongGuesses;
  readonly audit: AuditLog;
  readonly usage: UsageSamples;
  readonly failures: FailureCounts;
  readonly hosts: HostStore;
  readonly enrolments: EnrolmentStore;
  readonly link: HostLink;
  readonly ledger: Ledger;
  readonly alerts: AlertStore;
  readonly incidents: IncidentStore;
  readonly restarts: RestartHistory;
  readonly runbooks: RunbookStore;
  /** Null unless a model is named. */
  readonly model: ModelClient | null;
  readonly tasks: TaskStore;
  readonly spend: Spend;
  readonly output: LiveOutput;
  /** Null unless GitHub's token is set. */
  readonly github: GitHubClient | null;
  readonly board: BoardStatus;
  readonly outbox: Outbox;
  readonly notifyState: NotifyState;
  readonly told: ToldStore;
  readonly silences: SilenceStore;
  readonly chat: ChatStore;
  readonly live: LivePages;
}
