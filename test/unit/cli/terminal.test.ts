import { expect, test, vi } from "vitest";
import { oneLine, sayJson } from "../../../edge/cli/terminal.ts";
import { printable } from "../../../edge/src/wording.ts";

const STEERING = "a\u001b[2Jb\u009b1mc\rd\u0007\u202ee";

test("control characters are removed, and lines, tabs and other scripts are kept", () => {
  expect(printable(`${STEERING}\n\t日本語`)).toBe("a[2Jb1mcde\n\t日本語");
  expect(oneLine(" two\n\tlines\u001b ")).toBe("two lines");
});

test("JSON escapes them instead, and so loses nothing", () => {
  using log = vi.spyOn(console, "log").mockReturnValue();
  sayJson({ text: STEERING });
  const printed = log.mock.calls[0]![0];
  expect(printable(printed)).toBe(printed);
  expect(JSON.parse(printed)).toEqual({ text: STEERING });
});
