import type { JSX } from "hono/jsx/jsx-runtime";
import type { ChannelView } from "../../notify/channel-view.ts";
import { count, sentence } from "../../wording.ts";
import { Badge, Time, type Tone } from "../parts/marks.tsx";

const CHANNELS: Record<ChannelView["name"], { label: string; needs: string }> = {
  telegram: { label: "Telegram", needs: "DECKHAND_TELEGRAM_TOKEN and DECKHAND_TELEGRAM_CHAT" },
  slack: { label: "Slack", needs: "DECKHAND_SLACK_URL" },
  webhook: { label: "Webhook", needs: "DECKHAND_WEBHOOK_URL and DECKHAND_WEBHOOK_SECRET" },
};

const STATES: Record<ChannelView["state"], [Tone, string]> = {
  off: ["quiet", "Not set up"],
  untried: ["busy", "Nothing sent yet"],
  working: ["good", "Working"],
  failing: ["bad", "Failing"],
};

const BUTTONS: Record<NonNullable<ChannelView["buttons"]>["by"], string> = {
  off: "For Approve and Reject buttons, set DECKHAND_TELEGRAM_USERS.",
  webhook: "Its buttons reach Deckhand by webhook.",
  polling: "Deckhand polls for its buttons.",
};

export function ChannelRow(channel: ChannelView): JSX.Element {
  const { label, needs } = CHANNELS[channel.name];
  const [tone, state] = STATES[channel.state];
  return (
    <li class="row">
      <p class="heading">
        <strong>{label}</strong>
        <Badge tone={tone}>{state}</Badge>
      </p>
      {channel.state === "off" ? <p class="hint">Set {needs}.</p> : <Details {...channel} />}
    </li>
  );
}

function Details({
  name,
  state,
  leastSeverity,
  waiting,
  lastSentAt,
  lastError,
  buttons,
}: ChannelView): JSX.Element {
  return (
    <>
      <p>
        It gets {leastSeverity === "info" ? "everything" : `what is ${leastSeverity} or worse`}.{" "}
        {buttons && BUTTONS[buttons.by]} {waiting > 0 && `${count(waiting, "message")} waiting.`}
      </p>
      {buttons?.problem && <p class="banner warn">{sentence(buttons.problem)}</p>}
      {lastError && (
        <p class={state === "failing" ? "banner bad" : "hint"}>
          Last error, <Time at={lastError.at} />: {sentence(lastError.reason)}
        </p>
      )}
      {lastSentAt && (
        <p class="hint">
          Last sent <Time at={lastSentAt} />
        </p>
      )}
      <form method="post" action={`/notifications/channels/${name}/test`}>
        <button aria-label={`Send test to ${CHANNELS[name].label}`}>Send test</button>
      </form>
    </>
  );
}
