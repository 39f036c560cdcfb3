import { ALERT_TABLES } from "../alerts/alert-store.ts";
import { AUDIT_TABLES } from "../audit/audit-log.ts";
import { PASS_TABLES } from "../auth/passes.ts";
import { TOKEN_TABLES } from "../auth/token-store.ts";
import { BOARD_TABLES } from "../board/board-status.ts";
import { RESTART_TABLES } from "../diagnosis/memory/restart-history.ts";
import { BUDGET_TABLES } from "../diagnosis/model/token-budget.ts";
import { RUNBOOK_TABLES } from "../diagnosis/runbooks/runbook-store.ts";
import { ENROLMENT_TABLES } from "../hosts/enrolment-store.ts";
import { HOST_TABLES } from "../hosts/host-store.ts";
import { LEDGER_TABLES } from "../hosts/ledger.ts";
import { FAILURE_TABLES } from "../incidents/failure-counts.ts";
import { CAUSE_INDEX, INCIDENT_TABLES, OPEN_INDEX } from "../incidents/incident-store.ts";
import { REPORT_TABLES } from "../incidents/reports.ts";
import { TOLD_TABLES } from "../notify/incidents/told-store.ts";
import { NOTIFY_STATE_TABLES } from "../notify/notify-state.ts";
import { OUTBOX_EDITS, OUTBOX_TABLES } from "../notify/queue.ts";
import { SILENCE_TABLES } from "../notify/silences/silence-store.ts";
import { CHAT_TABLES } from "../notify/telegram/chat-store.ts";
import { JOB_TABLES } from "../storage/jobs.ts";
import type { Migration } from "../storage/migrate.ts";
import { OUTPUT_TABLES } from "../tasks/live-output.ts";
import { SPEND_TABLES } from "../tasks/spend.ts";
import { TASK_TABLES } from "../tasks/task-store.ts";

/** Append only. Once a migration is released its SQL never changes, wherever the text lives. */
export const FLEET_MIGRATIONS: Migration[] = [
  { number: 1, sql: JOB_TABLES + PASS_TABLES + HOST_TABLES + LEDGER_TABLES + INCIDENT_TABLES + ALERT_TABLES },
  { number: 2, sql: RESTART_TABLES + RUNBOOK_TABLES + BUDGET_TABLES },
  {
    number: 3,
    sql: `ALTER TABLE timeline RENAME incident_id TO subject; ${TASK_TABLES}${SPEND_TABLES}${OUTPUT_TABLES}${OUTBOX_TABLES}${BOARD_TABLES}`,
  },
  {
    number: 4,
    sql:
      CAUSE_INDEX +
      REPORT_TABLES +
      OUTBOX_EDITS +
      NOTIFY_STATE_TABLES +
      TOLD_TABLES +
      SILENCE_TABLES +
      CHAT_TABLES,
  },
  { number: 5, sql: TOKEN_TABLES + AUDIT_TABLES + FAILURE_TABLES + OPEN_INDEX + ENROLMENT_TABLES },
];
