/** What a silence's patterns cover, for a person. */
export function scopeOf({ host, container }: { host: string; container: string }): string {
  const what = container === "*" ? "everything" : container;
  return host === "*" ? what : `${what} on ${host}`;
}
