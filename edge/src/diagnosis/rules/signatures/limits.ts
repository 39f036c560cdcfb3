import type { Signature } from "./signature.ts";

export const LIMITS: Signature[] = [
  {
    id: "file-watch-limit",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /limit for number of file watchers|inotify.{0,60}(?:limit|no space left|too many open)|limit.{0,40}inotify|ENOSPC.{0,40}\bwatch\b/i,
    ],
    cause: "The host's limit on inotify file watches is used up; the disk is not the problem.",
    fix: "Raise `fs.inotify.max_user_watches` and `max_user_instances` on the host, or watch fewer files.",
  },
  {
    id: "kernel-setting-too-low",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /(?<setting>vm\.max_map_count|max file descriptors|max number of threads).{0,60}too low/i,
      /memory locking requested .{0,60}not locked|Cannot raise FD limit|Failed to lock memory/i,
      /unable to allocate file descriptor table/i,
    ],
    cause: "A kernel limit ({setting|a sysctl or ulimit}) is not what it needs to start.",
    fix: "Set the value that the quoted line asks for, with `sysctl` on the host or `ulimits` on the container.",
  },
  {
    id: "file-descriptors-exhausted",
    type: "app_crash",
    strength: "root",
    restart: "if-it-had-worked",
    patterns: [
      /too many open files|\bE[MN]FILE\b|No file descriptors available|(?:out of|ran out of) file descriptors/i,
    ],
    cause: "It has used up its file descriptors, so it can open no more files or connections.",
    fix: "Find the files or sockets that it leaves open; if it really needs that many, raise `ulimits.nofile`.",
  },
  {
    id: "processes-exhausted",
    type: "app_crash",
    strength: "root",
    restart: "if-it-had-worked",
    patterns: [
      /unable to create (?:new )?native thread|can't start new thread|failed to create new OS thread|can't create Thread/i,
      /(?:can't|cannot|could not|unable to|failed to) v?fork|\bv?fork(?:\(\))?(?: failed)?.{0,60}(?:temporarily unavailable|try again)/i,
      /pthread_create.{0,60}(?:EAGAIN|temporarily unavailable)|\bspawn .{0,60}EAGAIN|failed to spawn thread|BlockingIOError: \[Errno 11\]/i,
    ],
    cause: "It cannot start another process or thread, because it has as many as it is allowed.",
    fix: "Find what leaks threads or leaves zombies (`init: true` reaps them), or raise `pids_limit`.",
  },
  {
    id: "pool-exhausted",
    type: "dependency_failure",
    strength: "symptom",
    restart: "if-it-had-worked",
    patterns: [
      /Connection is not available, request timed out|QueuePool limit of size|Timeout acquiring a connection/i,
      /could not obtain a (?:database )?connection (?:from the pool|within)|Timed out fetching a new connection/i,
      /pool (?:is |was |has been )?(?:exhausted|timed out)|timeout exceeded when trying to connect|\bPoolTimeout|PoolExhausted/i,
      /(?:timeout|timed out).{0,50}(?:connection from (?:the )?pool|idle object|(?:free|available|pooled) connection)|connection leak detect/i,
    ],
    cause: "Every connection in its pool is taken, so requests time out waiting for one.",
    fix: "Find the code that does not give its connection back, or the slow queries that hold them.",
  },
  {
    id: "worker-limit",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /reached (?<setting>pm\.max_children|MaxRequestWorkers|MaxClients)/i,
      /(?<setting>worker_connections) are not enough/i,
    ],
    cause: "All its workers are busy: it has reached {setting|its connection limit}.",
    fix: "Raise that setting as far as memory allows, or find the slow requests that hold the workers.",
  },
  {
    id: "size-limit",
    type: "config_error",
    strength: "symptom",
    restart: "never",
    patterns: [
      /upstream sent too big header|bigger than 'max_allowed_packet'|RecordTooLargeException|received message larger than max/i,
    ],
    cause: "A message is larger than a configured limit allows: {message}.",
    fix: "Raise the size limit that the quoted line names.",
  },
  {
    id: "cpu-starved",
    type: "cpu_throttling",
    strength: "symptom",
    restart: "never",
    patterns: [
      /\bcpu.{0,20}(?:throttl|starv|saturat|quota exceeded)|nr_throttled[ =:]{1,3}[1-9]|Thread starvation or clock leap/i,
      /event[- ]?loop (?:lag|delay|blocked|utili[sz]ation)\D{0,20}\d{3}|high cpu (?:usage|load)/i,
    ],
    cause: "It reports that it is not getting enough CPU time: {message}.",
    fix: "Raise the CPU limit, or reduce the work that it does.",
  },
];
