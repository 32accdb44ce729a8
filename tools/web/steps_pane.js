// The list of enabled steps.
import { counted, find, html, part, reveal } from "./dom.js";

/** @typedef {import("./types.js").Move} Move */

const MOST_VALUE_BUTTONS = 12;

export class StepsPane {
  /** @type {import("./types.js").View["moves"]} */
  #moves = { total: 0, page: 0, pages: 1, first: 1, items: [] };
  #chosen = 0;
  #list = part("moves");

  /**
   * @param {object} actions
   * @param {(number: number, value: string, clicked: boolean) => void} actions.take
   * @param {(move: Move | undefined) => void} actions.light
   * @param {(page: number) => void} actions.turnTo
   */
  constructor(actions) {
    this.actions = actions;
    part("previous-page").onclick = () => actions.turnTo(this.#moves.page - 1);
    part("next-page").onclick = () => actions.turnTo(this.#moves.page + 1);
  }

  /** @param {import("./types.js").View} view */
  show({ moves, end, filter }) {
    this.#moves = moves;
    const endings = { done: "Done", deadlock: "Deadlock" };
    part("steps-title").textContent = end
      ? endings[/** @type {"done" | "deadlock"} */ (end)]
      : counted(moves.total, "enabled step", "enabled steps");
    part("steps-title").classList.toggle("error", end === "deadlock");
    part("pager").hidden = moves.pages === 1;
    part("page-number").textContent = `page ${moves.page + 1}`;
    find("previous-page", HTMLButtonElement).disabled = moves.page === 0;
    find("next-page", HTMLButtonElement).disabled = moves.page + 1 === moves.pages;

    this.#list.replaceChildren(...moves.items.map((move, i) => this.#row(move, i)));
    if (moves.total === 0) {
      const stuck =
        "No step is possible, and some processes are not at rest. Click one to see what it needs.";
      const over = end === "done" ? "No step is possible, and all that is left is at rest." : stuck;
      this.#list.append(html("li", "remark", end ? over : `No step matches "${filter}".`));
    }
    this.#list.scrollTop = 0;
    this.#choose(0);
  }

  /** @param {number} by */
  moveChoice(by) {
    const count = this.#moves.items.length;
    if (count === 0) return;
    this.#choose((this.#chosen + by + count) % count);
    reveal(this.#list, this.#list.children[this.#chosen]);
  }

  take(index = this.#chosen, value = "", clicked = false) {
    this.actions.take(this.#moves.first + index, value, clicked);
  }

  /** @param {number} index */
  #choose(index) {
    this.#list.children[this.#chosen]?.classList.remove("chosen");
    this.#chosen = index;
    if (index < this.#moves.items.length) this.#list.children[index].classList.add("chosen");
    this.actions.light(this.#moves.items[index]);
  }

  /**
   * @param {Move} move
   * @param {number} index
   */
  #row(move, index) {
    const text = html("span", "text", move.text);
    if (move.draws) text.append(this.#values(move, index));
    const number = html("span", "number", String(this.#moves.first + index));
    const row = html("li", move.extrudes ? "extrudes" : "", number, text, html("span", "aside", move.places));
    row.onpointerenter = () => this.#choose(index);
    row.onclick = () => this.take(index, "", true);
    return row;
  }

  /**
   * @param {Move} move
   * @param {number} index
   */
  #values(move, index) {
    const values = html("span", "values");
    values.onclick = (event) => event.target !== values && event.stopPropagation();
    if (move.values.length > 0 && move.values.length <= MOST_VALUE_BUTTONS) {
      for (const value of move.values) {
        values.appendChild(html("button", "", value)).onclick = () => this.take(index, value, true);
      }
    } else {
      const input = values.appendChild(html("input", ""));
      input.placeholder = "A value, then Enter";
      input.onkeydown = (event) => {
        if (event.key === "Enter") this.take(index, input.value, true);
      };
    }
    return values;
  }
}
