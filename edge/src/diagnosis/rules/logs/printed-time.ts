const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";

/** The time that a program printed on a line, in epoch milliseconds. Zones are ignored: only differences are used. */
export function printedTime(text: string): number | null {
  const start = text.slice(0, 160);
  const iso = /(\d{4})[-/](\d\d)[-/](\d\d)[T ] ?(\d\d?):(\d\d):(\d\d)/.exec(start);
  if (iso) return Date.UTC(Number(iso[1]), Number(iso[2]) - 1, ...rest(iso[3], iso.slice(4)));
  const named = /(\d\d)[/ -]([A-Z][a-z]{2})[/ -](\d{4})[: ](\d\d):(\d\d):(\d\d)/.exec(start);
  if (named)
    return Date.UTC(Number(named[3]), MONTHS.indexOf(named[2] ?? "") / 3, ...rest(named[1], named.slice(4)));
  const epoch = /"(?:time|ts|timestamp)": ?(\d{10})/.exec(start);
  return epoch ? Number(epoch[1]) * 1000 : null;
}

/** How long the process had run, where its runtime says so: V8's and the JVM's collectors do. */
export function printedUptimeMs(text: string): number | null {
  const v8 = /^\[\d{1,8}:0x[\da-f]{1,16}\] {1,10}(\d{1,12}) ms:/.exec(text);
  if (v8) return Number(v8[1]);
  const jvm = /^\[(\d{1,9}\.\d{3})s\]/.exec(text);
  return jvm ? Number(jvm[1]) * 1000 : null;
}

function rest(day: string | undefined, clock: string[]): number[] {
  return [day, ...clock].map(Number);
}
