/** What this browser remembers. Where storage is refused or full, it lasts as long as the page. */

class Memory {
  /**
   * The values that the storage would not take, as JSON.
   * @type {Map<string, string>}
   */
  #fallback = new Map();
  #storage;

  /** @param {() => Storage} storage This is a function because even naming a storage can throw. */
  constructor(storage) {
    this.#storage = storage;
  }

  /**
   * @template T
   * @param {string} key
   * @param {T} otherwise
   * @returns {T}
   */
  recall(key, otherwise) {
    try {
      const text = this.#fallback.get(key) ?? this.#storage().getItem(`linkboard:${key}`);
      return JSON.parse(text ?? "null") ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  remember(key, value) {
    const text = JSON.stringify(value);
    try {
      this.#storage().setItem(`linkboard:${key}`, text);
      this.#fallback.delete(key);
    } catch {
      this.#fallback.set(key, text);
    }
  }
}

const browserMemory = new Memory(() => localStorage);

/** What only this tab remembers. It outlasts a reload. */
export const tabMemory = new Memory(() => sessionStorage);

/**
 * A value that any tab has remembered.
 * @template T
 * @param {string} key
 * @param {T} otherwise
 */
export function recall(key, otherwise) {
  return browserMemory.recall(key, otherwise);
}

/**
 * Keep a value for every tab, and for later visits.
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  browserMemory.remember(key, value);
}

/**
 * Random hexadecimal digits.
 * @param {number} length
 */
export function randomId(length = 16) {
  const bytes = crypto.getRandomValues(new Uint8Array(length / 2));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
