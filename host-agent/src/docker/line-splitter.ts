const NEWLINE = 0x0a;

/** Splits bytes into lines and keeps only the start of each, so that an endless line costs no memory. */
export class LineSplitter {
  readonly #head: Buffer;
  readonly #onLine: (line: string) => void;
  #length = 0;

  constructor(maxBytes: number, onLine: (line: string) => void) {
    this.#head = Buffer.allocUnsafe(maxBytes);
    this.#onLine = onLine;
  }

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#length += chunk.copy(this.#head, this.#length, start, end);
      this.#emit();
      start = end + 1;
    }
    this.#length += chunk.copy(this.#head, this.#length, start);
  }

  end(): void {
    if (this.#length > 0) this.#emit();
  }

  #emit(): void {
    this.#onLine(this.#head.toString("utf8", 0, this.#length).replace(/\r$/, ""));
    this.#length = 0;
  }
}
