import type { Dice } from "../dice.ts";
import type { Sent } from "../record.ts";
import type { Rig } from "../rig/rig.ts";

/** Asks for a task twice at once. Some are then cancelled and retried at once, while their container may run. */
export async function sendTask({ api }: Rig, sent: Sent, title: string, dice: Dice) {
  const willCancel = dice.chance(0.3);
  const prompt = `echo "Deploying with $DEPLOY_TOKEN"; sleep ${willCancel ? 6 : dice.between(1, 3)}; echo done`;
  const ask = () => api("POST", "/api/tasks", { title, prompt, key: title });
  const [{ status, body }] = await Promise.all([ask(), ask()]);
  if (status !== 202) throw new Error(`A task was refused: ${JSON.stringify(body)}`);
  sent.tasks.push(title);
  if (!willCancel) return;
  await dice.pause(500, 4000);
  await api("POST", `/api/tasks/${body.id}/cancel`);
  await retryTask(api, body.id);
}

export async function retryTask(api: Rig["api"], id: string) {
  const { revision } = (await api("GET", `/api/tasks/${id}`)).body;
  await Promise.all([1, 2].map(() => api("POST", `/api/tasks/${id}/retry?revision=${revision}`)));
}
