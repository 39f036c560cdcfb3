import type { JSX } from "hono/jsx/jsx-runtime";
import type { TaskStatus } from "../../tasks/task.ts";
import { Badge, type Tone } from "../parts/marks.tsx";

const MARKS: Record<TaskStatus, [string, Tone]> = {
  held: ["Held", "warn"],
  queued: ["Queued", "quiet"],
  running: ["Running", "busy"],
  reviewing: ["Reviewing", "busy"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "quiet"],
};

export function toneOf(status: TaskStatus): Tone {
  return MARKS[status][1];
}

export function StatusBadge({ status }: { status: TaskStatus }): JSX.Element {
  return <Badge tone={toneOf(status)}>{MARKS[status][0]}</Badge>;
}
