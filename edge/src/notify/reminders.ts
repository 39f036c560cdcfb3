import type { NotifySettings } from "./notify-settings.ts";

/** When people last heard of a fault, and how often they have been reminded. */
export interface Announcement {
  at: number;
  reminders: number;
}

/** Each gap is twice the last, so that what nobody means to mend fades away. */
export function nextReminderAt({ at, reminders }: Announcement, { remindMs }: NotifySettings): number | null {
  return remindMs === 0 ? null : at + remindMs * 2 ** reminders;
}
