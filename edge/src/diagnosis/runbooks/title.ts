import MarkdownIt from "markdown-it";

const FRONT_MATTER = /^---\n[^]*?\n---\n/;
/** Pasted from a page or a word processor, the space after `#` is often a non-breaking one. */
const ODD_SPACE = /\p{Zs}/gu;
const blocks = new MarkdownIt().disable("inline");

/** The Markdown of a text's first heading, or else of its first line of prose. Code holds neither. */
export function titleOf(markdown: string): string {
  const tokens = blocks.parse(markdown.replace(FRONT_MATTER, "").replaceAll(ODD_SPACE, " "), {});
  const heading = tokens.find((_, place) => tokens[place - 1]?.type === "heading_open");
  const first = heading ?? tokens.find(({ type }) => type === "inline");
  return first?.content.split("\n", 1)[0] ?? "";
}
