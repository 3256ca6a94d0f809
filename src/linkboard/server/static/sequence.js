/** Tasks that run in the order given, each once the one before it has ended. */

export class Sequence {
  /** How many tasks are running or waiting. */
  length = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * Add a task, and give its result. A task that fails does not stop those after it.
   * @template T
   * @param {() => T | Promise<T>} task
   * @returns {Promise<T>}
   */
  add(task) {
    this.length++;
    const result = this.#last.then(task).finally(() => this.length--);
    this.#last = result.catch(() => null);
    return result;
  }
}
