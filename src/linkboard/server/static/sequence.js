/** Tasks that run in the order given, each once the last has ended. */

export class Sequence {
  /** How many are running or waiting. */
  length = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @template T @param {() => T | Promise<T>} task @returns {Promise<T>} */
  add(task) {
    this.length++;
    const result = this.#last.then(task).finally(() => this.length--);
    this.#last = result.catch(() => null);
    return result;
  }
}
