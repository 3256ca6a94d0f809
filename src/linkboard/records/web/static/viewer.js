/**
 * Steps through a record that Linkboard has drawn. A published page holds this script, so it
 * imports nothing. It may run in a sandboxed frame, so it keeps no state outside the page, never
 * takes the focus, and scrolls only its own notes.
 */

/**
 * A position as viewer.py describes it. A piece is a shape's number, or the start and the end of a
 * run of its parent's shapes.
 * @typedef {object} Stored
 * @property {number | null} parent
 * @property {(number | [number, number])[]} pieces
 * @property {string} status
 * @property {boolean} swapped
 */

/**
 * @typedef {object} Position
 * @property {number} number
 * @property {Position | null} parent
 * @property {Position[]} children The first continues this line, and the others are variations.
 * @property {number[]} shapes
 * @property {string} status
 * @property {boolean} swapped
 */

/** @type {Record<string, string | undefined>} */
const MOVES_BY_KEY = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  ArrowUp: "up",
  ArrowDown: "down",
};
const SHORTEST_SWIPE_PIXELS = 30;
/** How much of the notes is kept in sight round the current move. */
const CONTEXT_PIXELS = 28;

/** @param {Stored[]} stored Each position comes after its parent. */
function treeOf(stored) {
  /** @type {Position[]} */
  const positions = [];
  for (const [number, { pieces, ...facts }] of stored.entries()) {
    const parent = facts.parent === null ? null : positions[facts.parent];
    const inherited = parent?.shapes ?? [];
    const shapes = pieces.flatMap((piece) =>
      Array.isArray(piece) ? inherited.slice(...piece) : piece,
    );
    const position = { ...facts, number, parent, shapes, children: [] };
    parent?.children.push(position);
    positions.push(position);
  }
  return positions;
}

/** @param {Position} position */
function endOfLine(position) {
  while (position.children.length) position = position.children[0];
  return position;
}

/**
 * The next or the previous choice for the turn that led here. From further along a variation, the
 * choices are those at its first turn.
 * @param {Position} position
 * @param {1 | -1} direction
 * @returns {Position | undefined}
 */
function alternativeTo(position, direction) {
  for (let at = position; at.parent; at = at.parent) {
    const choices = at.parent.children;
    const place = choices.indexOf(at);
    const alternative = choices[place + direction];
    const beginsVariation = place > 0;
    if (beginsVariation || (at === position && alternative)) return alternative;
  }
  return undefined;
}

class GameViewer extends HTMLElement {
  #positions = treeOf(JSON.parse(this.#part("script").textContent ?? ""));
  #opening = this.#positions[Number(this.dataset.opening)];
  #current = this.#opening;
  #shapes = this.#storedShapes();
  #board = this.#part(".diagram svg");
  #gradients = this.#part(".diagram defs");
  #notes = this.#part(".notes");
  #status = this.#part(".status");

  connectedCallback() {
    // Among other viewers, or on a page that scrolls, the keys are ours only while we have the focus.
    const keyboard = this.hasAttribute("alone") ? document.body : this;
    keyboard.addEventListener("keydown", (event) => this.#onKey(event));
    this.addEventListener("click", (event) => this.#onClick(event));
    this.#followSwipes();
    this.#show(this.#opening);
    // The notes have no size until they are laid out, and a hidden frame is laid out late.
    new ResizeObserver(() => {
      this.#status.style.minHeight = "";
      this.#reveal();
    }).observe(this);
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.querySelector(selector));
  }

  #storedShapes() {
    const template = /** @type {HTMLTemplateElement} */ (this.#part("template"));
    return [...template.content.children[0].children];
  }

  /**
   * Where a move such as `back` leads, if anywhere.
   * @param {string | undefined} move
   */
  #destinationOf(move) {
    const current = this.#current;
    // A diagram's own position is a stop on the way back to the start.
    const isPastOpening = current.number > this.#opening.number;
    /** @type {Record<string, Position | null | undefined>} */
    const destinations = {
      first: isPastOpening ? this.#opening : this.#positions[0],
      back: current.parent,
      forward: current.children[0],
      last: endOfLine(current),
      up: alternativeTo(current, -1),
      down: alternativeTo(current, 1),
    };
    const destination = destinations[move ?? ""];
    return destination === current ? null : destination;
  }

  /** @param {Position | null | undefined} position */
  #goTo(position) {
    if (!position) return;
    this.#show(position);
    this.#reveal();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const move = MOVES_BY_KEY[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Even a key that leads nowhere must not scroll the page round us.
    event.preventDefault();
    this.#goTo(this.#destinationOf(move));
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = /** @type {Element} */ (event.target);
    const { move, position } = target.closest("button")?.dataset ?? {};
    if (move) this.#goTo(this.#destinationOf(move));
    // The notes stay as they are, since the pointer is on them.
    if (position) this.#show(this.#positions[Number(position)]);
    if (target.closest(".chances")) this.#goTo(this.#nearestOnGraph(event.clientX));
  }

  /** @param {number} x */
  #nearestOnGraph(x) {
    const points = [...this.querySelectorAll("[data-point]")];
    const graph = this.#part(".chances > svg").getBoundingClientRect();
    const percent = (100 * (x - graph.x)) / graph.width;
    const places = points.map((point) => parseFloat(point.getAttribute("x") ?? ""));
    const distances = places.map((place) => Math.abs(place - percent));
    const nearest = points[distances.indexOf(Math.min(...distances))];
    return this.#positions[Number(nearest.getAttribute("data-point"))];
  }

  /** A swipe to the left goes forward, as it turns a page. */
  #followSwipes() {
    const diagram = this.#part(".diagram");
    /** @type {PointerEvent | null} */
    let start = null;
    diagram.addEventListener("pointerdown", (event) => {
      // A second finger makes it a pinch.
      start = event.isPrimary ? event : null;
    });
    // Chromium would take a swipe for a fling, and spend the next tap on stopping it.
    /** @param {TouchEvent} event */
    const preventFling = (event) => {
      if (!start || !event.cancelable) return;
      const { clientX, clientY } = event.touches[0];
      const isAcross = Math.abs(clientX - start.clientX) > Math.abs(clientY - start.clientY);
      if (isAcross) event.preventDefault();
    };
    diagram.addEventListener("touchmove", preventFling, { passive: false });
    diagram.addEventListener("pointerup", (end) => {
      if (!start) return;
      const across = end.clientX - start.clientX;
      const down = end.clientY - start.clientY;
      start = null;
      if (Math.abs(across) < Math.max(SHORTEST_SWIPE_PIXELS, Math.abs(down))) return;
      this.#goTo(this.#destinationOf(across < 0 ? "forward" : "back"));
    });
  }

  /** @param {Position} position */
  #show(position) {
    this.#current = position;
    const shapes = position.shapes.map((number) => this.#shapes[number].cloneNode(true));
    this.#board.replaceChildren(this.#gradients, ...shapes);
    this.classList.toggle("swapped", position.swapped);

    for (const old of this.querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
    for (const kind of ["position", "comment", "point"]) {
      this.#own(kind)?.setAttribute("aria-current", "step");
    }
    for (const button of this.querySelectorAll("[data-move]")) {
      const leadsNowhere = !this.#destinationOf(button.getAttribute("data-move") ?? "");
      if (leadsNowhere) button.setAttribute("aria-disabled", "true");
      else button.removeAttribute("aria-disabled");
    }
    const turn = document.createElement("b");
    turn.textContent = this.#own("position")?.textContent ?? "";
    // If the status shrank, notes that are scrolled to their end would slip under the pointer.
    this.#status.style.minHeight = getComputedStyle(this.#status).height;
    this.#status.replaceChildren(turn, " ", position.status);
  }

  /**
   * The current position's move in the notes, its comment, or its point on the graph.
   * @param {string} kind
   */
  #own(kind) {
    return this.querySelector(`[data-${kind}="${this.#current.number}"]`);
  }

  /** Scroll the notes to the current move and its comment. `scrollIntoView` would scroll a blog too. */
  #reveal() {
    const move = this.#own("position");
    if (!move) {
      this.#notes.scrollTop = 0;
      return;
    }
    const view = this.#notes.getBoundingClientRect();
    const roomAbove = move.getBoundingClientRect().top - view.top;
    const roomBelow = view.bottom - (this.#own("comment") ?? move).getBoundingClientRect().bottom;
    const spare = Math.min(CONTEXT_PIXELS, (roomAbove + roomBelow) / 2);
    // If the comment is too long to fit, its move goes to the top.
    if (spare < 0) this.#notes.scrollTop += roomAbove;
    else if (roomAbove < spare) this.#notes.scrollTop -= spare - roomAbove;
    else if (roomBelow < spare) this.#notes.scrollTop += spare - roomBelow;
  }
}

customElements.define("game-viewer", GameViewer);
