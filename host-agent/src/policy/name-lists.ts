export interface NameLists {
  allow: string[];
  deny: string[];
}

/** Which list keeps a name out, or null when it is permitted. Deny wins. */
export function exclusion({ allow, deny }: NameLists, name: string): string | null {
  if (deny.some((pattern) => matches(pattern, name))) return "is on its deny list";
  return allow.some((pattern) => matches(pattern, name)) ? null : "is not on its allow list";
}

/** Matches the whole name; `*` stands for any characters. Not a RegExp, which many stars would make slow. */
export function matches(pattern: string, name: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}
