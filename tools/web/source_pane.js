// The model's text, with the lines of a step, the breakpoints and the errors.
import { find, html, part, reveal } from "./dom.js";

/** @typedef {{file: string, line: number}} Place */

const MOST_LINES = 2000; // Of a longer file, those around the line of interest are shown.
const CONTEXT = 60; // Pixels.
const KEYWORDS =
  "def idle param fun observe chan import override property fairness measure " +
  "new tau after draw if then else let in par sum and or not div";
const WORD = "[\\p{L}\\p{N}_']";
const TOKENS = new RegExp(
  `(//.*|/\\*.*?\\*/)|("(?:[^"\\\\]|\\\\.)*")|(?<!${WORD})(${KEYWORDS.replaceAll(" ", "|")})(?!${WORD})`,
  "gu",
);

/** @param {string} text */
function coloured(text) {
  const pieces = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const style = match[1] ? "comment" : match[2] ? "literal" : "keyword";
    pieces.push(text.slice(end, match.index), html("span", style, match[0]));
    end = (match.index ?? 0) + match[0].length;
  }
  return [...pieces, text.slice(end)];
}

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

export class SourcePane {
  /** @type {Map<string, string[]>} */
  #files = new Map();
  /** @type {import("./types.js").Diagnostic[]} */
  #diagnostics = [];
  /** @type {string[]} */
  #breakpoints = [];
  /** @type {Map<number, HTMLElement>} The lines that are shown. */
  #rows = new Map();
  #file = find("file", HTMLSelectElement);
  #listing = part("listing");

  /** @param {(command: string) => void} send */
  constructor(send) {
    this.send = send;
    this.#file.onchange = () => this.#open(this.#file.value, 1);
  }

  /** @param {string} path */
  has(path) {
    return this.#files.has(path);
  }

  /** @param {import("./types.js").Sources} sources */
  show({ files, diagnostics }) {
    const shown = this.#file.value;
    this.#files = new Map(files.map(({ path, text }) => [path, text.split(/\r\n|\r|\n/)]));
    this.#diagnostics = diagnostics;
    this.#file.replaceChildren(...files.map(({ path }) => new Option(baseName(path), path)));
    const first = diagnostics.find(({ severity, file }) => severity === "error" && file);
    this.#open(first?.file ?? (this.#files.has(shown) ? shown : files[0]?.path), first?.line ?? 1);
    const message = this.#listing.querySelector(".diagnostic");
    if (message) reveal(this.#listing, message, CONTEXT);
  }

  /** @param {string[]} breakpoints */
  showBreakpoints(breakpoints) {
    if (breakpoints.join("\n") === this.#breakpoints.join("\n")) return;
    this.#breakpoints = breakpoints;
    const buttons = breakpoints.map((text, i) => {
      const button = html("button", "", `${baseName(text)} ×`);
      button.title = "Remove this breakpoint";
      button.onclick = () => this.send(`delete ${i + 1}`);
      return button;
    });
    part("breakpoints").replaceChildren(...buttons);
    for (const [line, row] of this.#rows) row.classList.toggle("breaks", this.#breakpointAt(line) >= 0);
  }

  /**
   * The first place is scrolled to. Another that cannot be seen with it is quoted under the listing.
   * @param {Place[]} places
   */
  light(places) {
    this.#listing
      .querySelectorAll(".sender, .receiver")
      .forEach((row) => row.classList.remove("sender", "receiver"));
    part("elsewhere").replaceChildren();
    // The run is on the text as it was, so its lines mean nothing in one that has errors.
    if (places.length === 0 || this.#diagnostics.length > 0) return;
    const [{ file, line }] = places;
    if (file !== this.#file.value || !this.#rows.has(line)) this.#open(file, line);
    const rows = places.map((place) => (place.file === file ? this.#rows.get(place.line) : undefined));
    for (const row of [rows[1], rows[0]]) if (row) reveal(this.#listing, row, CONTEXT);
    places.forEach((place, i) => {
      const [style, row] = [i === 0 ? "sender" : "receiver", rows[i]];
      row?.classList.add(style);
      if (
        row &&
        Math.abs(row.offsetTop - (rows[0]?.offsetTop ?? 0)) < this.#listing.clientHeight - 2 * CONTEXT
      )
        return;
      const label = html("span", "number", `${baseName(place.file)}:${place.line}`);
      const text = this.#files.get(place.file)?.[place.line - 1] ?? "";
      part("elsewhere").append(html("div", `line ${style}`, label, ...coloured(text.trim())));
      if (rows[0]) reveal(this.#listing, rows[0], CONTEXT);
    });
  }

  /** @param {number} line */
  #breakpointAt(line) {
    return this.#breakpoints.indexOf(`${this.#file.value}:${line}`);
  }

  /**
   * @param {string} file
   * @param {number} around
   */
  #open(file, around) {
    const lines = this.#files.get(file) ?? [];
    const first = Math.max(0, Math.min(around - MOST_LINES / 2, lines.length - MOST_LINES));
    this.#file.value = file;
    this.#rows.clear();
    const rows = lines
      .slice(first, first + MOST_LINES)
      .flatMap((text, i) => this.#row(file, first + i + 1, text));
    if (lines.length > MOST_LINES) rows.push(html("div", "line aside", `  (of ${lines.length} lines)`));
    this.#listing.replaceChildren(...rows);
  }

  /**
   * @param {string} file
   * @param {number} line
   * @param {string} text
   */
  #row(file, line, text) {
    const number = html("span", "number", String(line));
    number.onclick = () => {
      const index = this.#breakpointAt(line);
      this.send(index < 0 ? `break ${file}:${line}` : `delete ${index + 1}`);
    };
    const row = html("div", this.#breakpointAt(line) < 0 ? "line" : "line breaks", number, ...coloured(text));
    this.#rows.set(line, row);
    const messages = this.#diagnostics
      .filter((diagnostic) => diagnostic.file === file && diagnostic.line === line)
      .map(({ severity, message, column }) => `${" ".repeat((column ?? 1) - 1)}^ ${severity}: ${message}`);
    return [row, ...messages.map((message) => html("div", "diagnostic", message))];
  }
}
