import { expect, test } from "vitest";
import { renderUntrusted } from "../../../edge/src/markdown.ts";

// The incident's page takes this HTML unescaped, and a log line can steer what a model writes.
test.each([
  "<script>alert(1)</script>",
  "<img src=x onerror=alert(1)>",
  "[details](https://other.example)",
  "![](https://other.example/pixel)",
  "<https://other.example>",
])("in a model's analysis, %s stays text", (markup) => {
  expect(renderUntrusted(`**Cause** ${markup}`).match(/<\w+/g)).toEqual(["<p", "<strong"]);
});
