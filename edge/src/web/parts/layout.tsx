import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";

const SECTIONS = {
  Incidents: "/",
  Tasks: "/tasks",
  Hosts: "/hosts",
  Runbooks: "/runbooks",
  Notifications: "/notifications",
} as const;

interface LayoutProps {
  title: string;
  /** Left out, the page has no menu. */
  section?: keyof typeof SECTIONS;
  /** Where to fetch this page again on a change. Each child then needs an id. */
  live?: string;
  /** Why what the person just sent was refused. */
  problem?: string;
  children: Child;
}

export function Layout({ title, section, live, problem, children }: LayoutProps): JSX.Element {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta name="color-scheme" content="light dark" />
          <title>{`${title} · Deckhand`}</title>
          <link rel="icon" href="/static/icon.svg" />
          <link rel="stylesheet" href="/static/style.css" />
          <script type="module" src="/static/live.js" />
        </head>
        <body>
          <header class="top">
            <a class="brand" href="/">
              <img src="/static/icon.svg" alt="" width="22" height="22" />
              <span>Deckhand</span>
            </a>
            {section && (
              <nav aria-label="Sections">
                {Object.entries(SECTIONS).map(([name, href]) => (
                  <a href={href} aria-current={name === section ? "page" : undefined}>
                    {name}
                  </a>
                ))}
              </nav>
            )}
          </header>
          <p id="stale" class="banner warn" role="status" hidden>
            Not connected to Deckhand, so this page may be out of date.
          </p>
          {problem && (
            <p class="banner bad" role="alert">
              {problem}
            </p>
          )}
          <main data-live={live}>{children}</main>
          {section && (
            <footer>
              <form method="post" action="/signout">
                <button class="plain">Sign out</button>
              </form>
            </footer>
          )}
        </body>
      </html>
    </>
  );
}
