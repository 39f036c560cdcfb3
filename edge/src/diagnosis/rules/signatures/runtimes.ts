import type { Signature } from "./signature.ts";

/** Faults in the program itself, as each language's runtime reports them. */
export const RUNTIMES: Signature[] = [
  {
    id: "module-missing",
    type: "app_crash",
    strength: "root",
    restart: "never",
    patterns: [
      /(?:Cannot find (?:module|package)|No module named|Could not import module|Could not load file or assembly|Failed opening required) ['"]?(?<module>[^'"\s,]{1,120})/,
      /(?:cannot load such file --|ClassNotFoundException:|NoClassDefFoundError:|Could not find or load main class) (?!Could)(?<module>\S{1,120})/,
      /(?:Class|Interface|Trait) ["'](?<module>[^"']{1,120})["'] not found/,
      /Can't locate (?<module>\S{1,120}) in @INC/,
      /ERR_MODULE_NOT_FOUND|ERR_PACKAGE_PATH_NOT_EXPORTED|GemNotFound|in (?:locally installed gems|any of the sources)|could not find driver|Could not locate the bindings file/,
    ],
    cause: "It cannot load {module|a package that it needs}, which is not in the image.",
    fix: "Add it to the dependencies and rebuild the image. Check that no mount hides the installed packages.",
  },
  {
    id: "version-mismatch",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /UnsupportedClassVersionError|NODE_MODULE_VERSION|ERR_OSSL_EVP_UNSUPPORTED|Your Ruby version is|You must install or update \.NET|binary incompatibility|require a PHP version/,
      /requires? (?:at least )?(?:Node(?:\.js)?|Python|PHP|Java|Ruby) (?:version )?[>=v\d]|client version [\d.]{1,10} is too (?:old|new)/i,
    ],
    cause: "It was built for another version of its runtime: {message}.",
    fix: "Use the base image that it was built for, or rebuild it on this one.",
  },
  {
    id: "code-broken",
    type: "app_crash",
    strength: "symptom",
    restart: "never",
    patterns: [
      /\b(?:SyntaxError|IndentationError|TabError)\b(?!.{0,120}JSON)|Parse error: {1,2}syntax error|\bImportError\b|ERR_REQUIRE_ESM|ERR_UNKNOWN_FILE_EXTENSION/,
      /NoSuchMethodError|AbstractMethodError|uninitialized constant|Call to undefined function|Failed to find attribute|required a bean of type|NoSuchBeanDefinition|can't resolve dependencies|error TS\d{4}/,
    ],
    cause: "Its code cannot be loaded: {message}.",
    fix: "Go back to the last working image, or correct the code or its dependencies and rebuild.",
  },
  {
    id: "data-race",
    type: "app_crash",
    strength: "root",
    restart: "always",
    patterns: [
      /concurrent map (?:writes|read|iteration)|ConcurrentModificationException|changed size during iteration|(?:send on|close of) closed channel|Collection was modified/,
    ],
    cause: "Two threads raced on the same data, which is a matter of timing: {message}.",
    fix: "Restart it, and have the code guard that data with a lock.",
  },
  {
    id: "deadlock",
    type: "app_crash",
    strength: "symptom",
    restart: "if-it-had-worked",
    patterns: [
      /all goroutines are asleep|Java-level deadlock|No live threads left|\bdeadlock(?:ed)?\b|PoisonError|watchdog.{0,40}(?:timeout|expired|stuck|no progress)|has been blocked for \d|RejectedExecutionException/i,
    ],
    cause: "Its threads are stuck: {message}.",
    fix: "Take a thread dump if it is still running, then restart it.",
  },
  {
    id: "worker-timeout",
    type: "app_crash",
    strength: "root",
    restart: "never",
    patterns: [
      /WORKER TIMEOUT|HARAKIRI ON WORKER|Maximum execution time of \d|execution timed out \(.{1,30}\), terminating/,
    ],
    cause: "Its workers take longer than their timeout allows, and are killed and replaced.",
    fix: "Find the slow request or what it waits for, or raise the worker timeout.",
  },
  {
    id: "native-crash",
    type: "app_crash",
    strength: "vague",
    restart: "if-it-did-not-cope",
    patterns: [
      /Segmentation fault|^(?!\[signal ).{0,200}\bSIG(?:SEGV|BUS|ABRT)\b|\bsegfault\b|(?:got|by|on) signal:? (?:11|6)\b|double free|malloc\(\): |free\(\): invalid|stack smashing|Assertion .{1,120} failed/i,
    ],
    cause: "It crashed in native code: {message}.",
    fix: "If it happens again, try another version of the image and report it with the quoted lines.",
  },
  {
    id: "child-not-replaced",
    type: "app_crash",
    strength: "vague",
    restart: "if-it-had-worked",
    atInfoLevel: true,
    patterns: [
      /app crashed - waiting for file changes|entered FATAL state|too many unstable restarts|BrokenProcessPool|(?:thread|worker|consumer|scheduler) (?:has )?died|reached_max_restart_intensity/i,
    ],
    cause: "The program inside it has died and is not being started again: {message}.",
    fix: "Correct the error before that line. Let the container exit with its program, so that a restart policy can act.",
  },
];
