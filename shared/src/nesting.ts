export const MAX_NESTING = 64;

/** It never goes deeper than the limit itself, so no value can overflow its stack. */
export function isNestedTooDeep(value: unknown, room = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((each) => isNestedTooDeep(each, room - 1));
}
