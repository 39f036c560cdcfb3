import type { Signature } from "./signature.ts";

export const DATABASES: Signature[] = [
  {
    id: "database-missing",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /\b(?:database|role) \\?"[^"]{1,80}" does not exist|Unknown database '|NoDatabaseError|NoSuchBucket|NOT_FOUND - no (?:queue|exchange)|vhost \S{1,60} not found|UNKNOWN_TOPIC_OR_PART|index_not_found_exception/i,
    ],
    clientsCauseIt: true,
    cause: "It is set to use something that was never created: {message}.",
    fix: "Create it, or correct its name. A database image runs its set-up only on an empty volume.",
  },
  {
    id: "migration-locked",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /Could not acquire change log lock|Waiting for changelog lock|Migration table is already locked|Dirty database version/i,
    ],
    atInfoLevel: true,
    cause: "An interrupted migration left the database marked as locked or dirty.",
    fix: "Check how far that migration got, then clear the mark with the migration tool.",
  },
  {
    id: "schema-mismatch",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /\b(?:relation|column|table|type|extension) \S{1,80} (?:of relation \S{1,80} )?(?:does not exist|doesn't exist|already exists|is not available)/i,
      /no such (?:table|column)|Unknown column '|Duplicate column name|Invalid object name|Schema-validation: |PendingMigrationError|Migrations are pending/i,
      /Migration checksum mismatch|Can't locate revision|InconsistentMigrationHistory|Multiple head revisions|\bP30(?:05|09|18)\b|migration directory is corrupt/i,
    ],
    clientsCauseIt: true,
    cause: "The database's schema does not match this version of the program: {message}.",
    fix: "Run or repair the migrations, or go back to the version that matches the schema.",
  },
  {
    id: "migration-failed",
    type: "app_crash",
    strength: "vague",
    restart: "never",
    patterns: [
      /migrations?\b.{0,80}\b(?:failed|error|aborted)|(?:failed|error|unable).{0,30}\bmigrat|Flyway\w{0,20}Exception/i,
    ],
    cause: "A database migration failed: {message}.",
    fix: "Repair the migration or the data that it trips on, then run it again.",
  },
  {
    id: "too-many-connections",
    type: "dependency_failure",
    strength: "root",
    restart: "never",
    patterns: [
      /too many (?:clients|connections)|remaining connection slots are reserved|max number of clients reached|max_user_connections|no more connections allowed/i,
    ],
    cause: "The database has no connections left to give.",
    fix: "Find the client that holds them, and shrink its pool or raise the server's connection limit.",
  },
  {
    id: "talking-to-replica",
    type: "dependency_failure",
    strength: "root",
    restart: "if-it-had-worked",
    patterns: [
      /READONLY You can't write|in a read-only transaction|running with the --(?:super-)?read-only|NotWritablePrimary|\bnot (?:master|primary)\b/i,
    ],
    cause: "It is writing to a read-only replica, probably over a connection from before a failover.",
    fix: "Have it connect again, and check that its address names the primary.",
  },
  {
    id: "stale-session",
    type: "app_crash",
    strength: "root",
    restart: "always",
    patterns: [
      /cached plan must not change|prepared statement \S{1,60} does not exist|PendingRollbackError|Can't reconnect until invalid transaction|current transaction is aborted|The EntityManager is closed/i,
    ],
    cause: "It keeps using a database session that is no longer valid: {message}.",
    fix: "Restart it, and make it reset a session after an error.",
  },
  {
    id: "database-contention",
    type: "app_crash",
    strength: "symptom",
    restart: "always",
    patterns: [
      /database (?:table )?is locked|SQLITE_BUSY|(?:ERROR: {1,2}|Error: |Detected: )deadlock detected|Deadlock found when trying|Lock wait timeout exceeded|could not serialize access/i,
    ],
    clientsCauseIt: true,
    cause: "It could not get a database lock that another transaction held: {message}.",
    fix: "Find the long transaction, and make the program wait and retry.",
  },
  {
    id: "set-up-script-failed",
    type: "config_error",
    strength: "symptom",
    restart: "never",
    patterns: [/^psql:\S{1,200}:\d{1,8}: ERROR|^ERROR \d{4} \(\w{5}\) at line \d/],
    cause: "An SQL script that it runs at start-up failed: {message}.",
    fix: "Correct the script. A database image runs its set-up only on an empty volume, so a restart would skip the rest of it.",
  },
];
