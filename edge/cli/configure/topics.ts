export interface Field {
  variable: string;
  about: string;
  /** Left out for a secret, which must not show in `ps` or a shell's history. */
  flag?: string;
  /** A valid value, for a field that must be set. It stands in for one that Cloudflare holds and does not show. */
  example?: string;
  /** Only a flag sets it: no prompt asks. */
  isRare?: boolean;
}

export interface Topic {
  name: "model" | "board" | "telegram" | "slack" | "webhook";
  about: string;
  fields: Field[];
}

const severity = (channel: string): Field => ({
  variable: `DECKHAND_${channel}_SEVERITY`,
  about: "the least severity that it gets: info, warning, high or critical",
  flag: "severity",
  isRare: true,
});

const column = (name: string, meaning: string, fallback: string): Field => ({
  variable: `DECKHAND_COLUMN_${name.toUpperCase()}`,
  about: `the column for ${meaning} (default: ${fallback})`,
  flag: name,
});

export const TOPICS: Topic[] = [
  {
    name: "model",
    about: "a model that helps to diagnose",
    fields: [
      { variable: "DECKHAND_MODEL", about: "the model's name", flag: "name", example: "a-model" },
      { variable: "OPENAI_BASE_URL", about: "its server's address, unless it is OpenAI's", flag: "url" },
      { variable: "OPENAI_API_KEY", about: "its API key, if it needs one" },
      { variable: "DECKHAND_MODEL_BODY", about: "JSON to add to each request", flag: "body", isRare: true },
    ],
  },
  {
    name: "board",
    about: "a GitHub board whose cards become tasks",
    fields: [
      { variable: "DECKHAND_BOARD", about: "the board's address", flag: "url", example: "owner/1" },
      { variable: "DECKHAND_GITHUB_TOKEN", about: "a GitHub token for it", example: "a-token" },
      { variable: "DECKHAND_BOARD_FIELD", about: "the field of its columns", flag: "field", isRare: true },
      column("ready", "accepted cards", "Ready"),
      column("running", "cards being worked on", "In progress"),
      column("review", "cards with a pull request", "In review"),
      column("stopped", "cards that failed", "Backlog"),
      column("done", "finished cards", "Done"),
      {
        variable: "DECKHAND_GITHUB_API",
        about: "another address for GitHub's API",
        flag: "api",
        isRare: true,
      },
    ],
  },
  {
    name: "telegram",
    about: "messages in Telegram",
    fields: [
      { variable: "DECKHAND_TELEGRAM_TOKEN", about: "the bot's token, from @BotFather", example: "1:a" },
      { variable: "DECKHAND_TELEGRAM_CHAT", about: "the chat's id", flag: "chat", example: "1" },
      { variable: "DECKHAND_TELEGRAM_USERS", about: "the user ids that may press Approve", flag: "users" },
      severity("TELEGRAM"),
      {
        variable: "DECKHAND_TELEGRAM_API",
        about: "another address for the Bot API",
        flag: "api",
        isRare: true,
      },
    ],
  },
  {
    name: "slack",
    about: "messages in Slack",
    fields: [
      {
        variable: "DECKHAND_SLACK_URL",
        about: "the incoming webhook's address",
        example: "https://example.com",
      },
      severity("SLACK"),
    ],
  },
  {
    name: "webhook",
    about: "signed messages to a program of yours",
    fields: [
      { variable: "DECKHAND_WEBHOOK_URL", about: "its address", flag: "url", example: "https://example.com" },
      {
        variable: "DECKHAND_WEBHOOK_SECRET",
        about: "the secret that signs each message, of 16 characters or more",
        example: "sixteen characters",
      },
      severity("WEBHOOK"),
    ],
  },
];

export const FIELDS: Field[] = TOPICS.flatMap(({ fields }) => fields);
