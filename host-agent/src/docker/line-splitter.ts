const NEWLINE = 0x0a;

type OnLine = (start: string, wholeBytes: number) => void;

/** Splits bytes into lines and keeps only the start of each, so that an endless line costs no memory. */
export class LineSplitter {
  readonly #head: Buffer;
  readonly #onLine: OnLine;
  #lineBytes = 0;

  constructor(maxBytes: number, onLine: OnLine) {
    this.#head = Buffer.allocUnsafe(maxBytes);
    this.#onLine = onLine;
  }

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#append(chunk.subarray(start, end));
      this.#emit();
      start = end + 1;
    }
    this.#append(chunk.subarray(start));
  }

  end(): void {
    if (this.#lineBytes > 0) this.#emit();
  }

  #append(part: Buffer): void {
    if (this.#lineBytes < this.#head.length) part.copy(this.#head, this.#lineBytes);
    this.#lineBytes += part.length;
  }

  #emit(): void {
    this.#onLine(this.#head.toString("utf8", 0, this.#lineBytes).replace(/\r$/, ""), this.#lineBytes);
    this.#lineBytes = 0;
  }
}
