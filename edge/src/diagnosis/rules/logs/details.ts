import { shorten } from "../../../wording.ts";
import type { Line } from "./line.ts";

const MESSAGE_LENGTH = 160;

const HOST = String.raw`(?<host>[a-z\d][\w.-]{0,100})`;
const ENDPOINTS = [
  String.raw`upstream: "\w{1,10}://${HOST}:(?<port>\d{2,5})`,
  String.raw`(?:server at|host[=:] ?|server on) ?\\?["']?${HOST}\\?["']?(?: \([^)]{1,50}\))?,? port[ =:]{1,2}(?<port>\d{2,5})`,
  String.raw`(?<![\w.:-])(?<host>\d{1,3}(?:\.\d{1,3}){3}):(?<port>\d{2,5})\b(?!->|: (?:no such host|server misb))`,
  String.raw`\b[a-z]{2,12}://(?:[^\s@/]{1,100}@)?${HOST}(?::(?<port>\d{2,5}))?`,
  String.raw`(?<![\w./:-])(?<host>[a-z][\w.-]{0,100})(?<!\.(?:go|js|ts|py|rb|rs|java|php|c|cc|cpp|conf|yml|yaml)):(?<port>\d{2,5})\b(?!:\d)`,
  String.raw`(?:remote host \(|server on '|connect(?:ing)? to )${HOST}(?:[)']| port (?<port>\d{2,5}))`,
].map((source) => new RegExp(source, "i"));
const HELP_LINK = /\b(?:see|visit|here|details|information|docs|error at):? https?:\S{1,300}/gi;
const PORT = /(?:\bport |::|[ "]:)(\d{2,5})\b/i;
const PATH = /(?<=^|[\s"'`(=[‘])\.?\/[\w.@+-][\w./@+-]{0,200}/g;
const BARE_FILE = /["'`]([\w.-][\w./-]{0,100}\.\w{2,10})\\?["'`]/;
const VARIABLE = /\b[A-Z][A-Z\d]{0,30}_[A-Z\d_]{1,60}\b/;
/** Times, levels, process ids and bracketed tags, which lead a line and say nothing. */
const PREFIX =
  /^(?:\[[^\]]{0,60}\]:?|[\d/:.,TZ+#*-]{1,40}:?(?= )|\d{1,8}:[MCSX] \d\d \w{3}|\(\d{1,8}\) :|UTC|GMT|<[\d.]{1,20}>|(?:FATAL|PANIC|CRITICAL|ERROR|ERR|WARN(?:ING)?|INFO|LOG)\b(?: ERROR)?:?|(?:[Ee]rror|fatal(?: error)?|nginx|Caused by|what\(\)):|Unhandled exception\.|Exception in thread "[^"]{0,80}"|(?:ts|time|t|level|lvl|caller|source|logger)=\S{1,80}|[!|])\s{0,10}/;

/** nginx ends an error with the request's particulars, most of which have been blanked by now. */
const REQUEST_CONTEXT = /, client: [^,]{0,100}, server:.{0,1000}/;

export function endpointIn(message: string): string | undefined {
  const text = message.replaceAll("`", "").replaceAll(HELP_LINK, "");
  for (const pattern of ENDPOINTS) {
    const { host, port } = pattern.exec(text)?.groups ?? {};
    if (host && !/^[\d-]+(?:T\d+)?$/.test(host)) return port ? `${host}:${port}` : host;
  }
  const port = PORT.exec(message)?.[1];
  return port && `port ${port}`;
}

export function pathIn(message: string): string | undefined {
  const paths = [...message.matchAll(PATH)];
  // A shell names itself, and a trace its source file, before the path that matters.
  const named = paths.find(
    (found) =>
      !/^:(?:\d| line \d| \d{1,5}:)/.test(message.slice(found.index + found[0].length)) &&
      !/^\/bin\/\w{0,2}sh$/.test(found[0]),
  );
  return named?.[0].replace(/\.$/, "") ?? BARE_FILE.exec(message)?.[1];
}

export function variableIn(message: string): string | undefined {
  return VARIABLE.exec(message)?.[0];
}

/** What a line says, fit to end a sentence. */
export function gist(message: string): string {
  let rest = message.replace(REQUEST_CONTEXT, "");
  for (let found = PREFIX.exec(rest); found; found = PREFIX.exec(rest)) rest = rest.slice(found[0].length);
  const fields = [...rest.matchAll(/\b(?:msg|err|error)="((?:[^"\\]|\\.){1,400})"/g)].map(
    (found) => found[1],
  );
  const said =
    fields.length > 0 ? fields.join(": ").replaceAll("\\n", " ").replaceAll('\\"', '"') : rest || message;
  const oneLine = said.replaceAll(/\s+/g, " ").replace(/[\s.:!,;?]{1,10}$/, "");
  // A wrapped error ends with its root.
  if (oneLine.length <= MESSAGE_LENGTH || !oneLine.slice(-90).includes(": "))
    return shorten(oneLine, MESSAGE_LENGTH);
  const tail = oneLine.slice(-90);
  return `${shorten(oneLine, 70)} ${tail.slice(tail.indexOf(": ") + 2)}`;
}

const FINDERS: Record<string, (message: string) => string | undefined> = {
  endpoint: endpointIn,
  host: endpointIn,
  path: pathIn,
  variable: variableIn,
  message: gist,
};

/** Fills each `{slot|fallback}` from a pattern's groups, or else from the first of the lines that has one. */
export function fillSlots(
  template: string,
  groups: Record<string, string | undefined>,
  lines: Pick<Line, "message">[],
): string {
  return template.replaceAll(/\{(\w+)(?:\|([^}]*))?\}/g, (_, slot: string, fallback: string = "") => {
    return groups[slot] ?? lines.map(({ message }) => FINDERS[slot]?.(message)).find(Boolean) ?? fallback;
  });
}
