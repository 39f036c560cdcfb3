import { type Interface, createInterface } from "node:readline";
import { Writable } from "node:stream";

/** Asks on the terminal, or takes a line for each question from a pipe. Past the end of a pipe, answers are empty. */
export class Prompter {
  #open: { terminal: Interface; lines: AsyncIterator<string, undefined> } | undefined;
  #isHidden = false;

  async ask(question: string, { hidden = false } = {}): Promise<string> {
    const { terminal, lines } = (this.#open ??= this.#start());
    const isTyped = process.stdin.isTTY;
    terminal.setPrompt(question);
    if (isTyped) terminal.prompt();
    else process.stderr.write(question);
    this.#isHidden = hidden;
    const { value = "", done } = await lines.next();
    if (done && isTyped) throw new Error("Stopped, and nothing was changed.");
    this.#isHidden = false;
    if (hidden || !isTyped) process.stderr.write("\n");
    return value.trim();
  }

  close(): void {
    this.#open?.terminal.close();
  }

  #start(): { terminal: Interface; lines: AsyncIterator<string, undefined> } {
    const output = new Writable({
      write: (chunk: Buffer, _encoding, done) => {
        if (!this.#isHidden) process.stderr.write(chunk);
        done();
      },
    });
    // No history, or an arrow key would show a secret.
    const terminal = createInterface({
      input: process.stdin,
      output,
      terminal: process.stdin.isTTY,
      historySize: 0,
    });
    terminal.on("SIGINT", () => process.exit(130));
    return { terminal, lines: terminal[Symbol.asyncIterator]() };
  }
}
