import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** Compares release numbers, so that 0.9.0 is older than 0.10.0. A suffix such as -rc.1 is ignored. */
export function isOlder(version: string, than: string): boolean {
  const release = (text: string): string => text.replace(/[-+].*/, "");
  return release(version).localeCompare(release(than), "en", { numeric: true }) < 0;
}
