// The packed rows of a file that is still being sifted, as a source that tus can send from.

export class SiftedRows {
  #packed = new Blob();
  #isWhole = false;
  #grown = Promise.withResolvers();
  #ended = Promise.withResolvers();

  /** @param {string} identity Equal for the same file only if the bytes will be. */
  constructor(identity) {
    this.identity = identity;
  }

  /** Null until the last row is picked. */
  get size() {
    return this.#isWhole ? this.#packed.size : null;
  }

  /** @returns {Promise<boolean>} False if the file turns out to be one that must be sent whole. */
  get succeeds() {
    return this.#ended.promise;
  }

  /** @type {(bytes: Blob, isLast?: boolean) => void} */
  add(bytes, isLast = false) {
    this.#packed = new Blob([this.#packed, bytes]);
    this.#isWhole = isLast;
    this.#grown.resolve(null);
    this.#grown = Promise.withResolvers();
    if (isLast) this.#ended.resolve(true);
  }

  giveUp() {
    this.#ended.resolve(false);
  }

  /** @type {(start: number, end: number) => Promise<{value: Blob, done: boolean}>} */
  async slice(start, end) {
    while (this.#packed.size <= start && !this.#isWhole) await this.#grown.promise;
    const done = this.#isWhole && end >= this.#packed.size;
    return { value: this.#packed.slice(start, end), done };
  }

  close() {}
}
