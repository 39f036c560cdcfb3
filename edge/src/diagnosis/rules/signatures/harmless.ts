/** Lines that sound alarming and that working programs print every day. They are never a cause. */
export const HARMLESS: RegExp[] = [
  /overcommit|Transparent Huge Pages|TCP backlog setting|can't set maximum open files|maxclients (?:of|has been)|no config file specified/i,
  /^(?!.{0,60}\berror\b).{0,700}deprecat/i,
  /ExperimentalWarning|UserWarning|FutureWarning|This is a development server|reliably determine the server's/i,
  /(?:using|falling back to|fall back to) (?:the |built-in )?default|\(optional\)|\b(?:ignoring|ignored|non-?fatal|safely ignore)\b|continuing (?:without|anyway)/i,
  /\b(?:0|no|zero|without) (?:errors?|failures?|failed)\b|\b(?:errors?|failures?|failed|err)[=:] ?(?:0|null|nil|<nil>|none|false)(?![\w.])/i,
  // What a server says about one client's mistake or bad manners.
  /open\(\) ".{1,300}" failed \(2: .{0,200}client: |is not found \(2: .{0,200}client: |directory index of|access forbidden by rule|client (?:closed|prematurely|timed out|denied|intended)|AH00128|File does not exist: /i,
  /could not (?:receive data from|send data to) client|unexpected EOF on client|(?:incomplete|invalid length of) startup packet|connection to client lost|role "root" does not exist|Aborted connection \d/i,
  /TLS handshake error from|SSL_do_handshake\(\) failed.{0,200}while SSL handshaking, client|favicon\.ico/i,
  // Side channels that a program works without.
  /(?:failed|unable|could not|error) (?:to )?(?:send|export|report|push|flush|check)\w{0,3} .{0,30}(?:telemetry|metrics|traces|spans|usage|updates|new version|analytics)/i,
  /\b(?:telemetry|statsd|sentry|analytics|(?:update|version) check)\b.{0,80}(?:fail|refused|timed out|timeout|unreachable|ENOTFOUND|no such host)/i,
  // Routine recovery and set-up.
  /automatic recovery in progress|invalid record length at|io_uring_queue_init|mbind: Operation not permitted|CA certificate \S{1,40} is self signed|Unable to load '\/usr\/share\/zoneinfo|can not modify \/etc\/nginx/i,
  /-XX:[+-]?\w{0,40}OutOfMemoryError/,
];
