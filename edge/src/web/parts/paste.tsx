import type { JSX } from "hono/jsx/jsx-runtime";

/** Text to copy elsewhere. The page's script makes the button work. */
export function Paste({ children }: { children: string }): JSX.Element {
  return (
    <div class="paste">
      <pre>{children}</pre>
      <button type="button" data-copy>
        Copy
      </button>
    </div>
  );
}
