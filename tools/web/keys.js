// The keyboard. index.html lists the keys for the user.
import { find, part } from "./dom.js";

/** @type {Record<string, string>} The control that each key presses. */
const BUTTONS = {
  Home: "start",
  ArrowLeft: "back",
  ArrowRight: "forward",
  r: "random",
  " ": "play",
  PageUp: "previous-page",
  PageDown: "next-page",
  c: "collapse",
  t: "tidy",
  f: "fit",
  z: "close-in",
  k: "known",
  e: "open-export",
  "?": "open-help",
};

/**
 * @param {string} id
 * @param {number} by
 * @param {boolean} wraps
 */
function turn(id, by, wraps) {
  const select = find(id, HTMLSelectElement);
  const index = select.selectedIndex + by;
  select.selectedIndex = wraps ? index % select.length : Math.max(0, Math.min(index, select.length - 1));
  select.dispatchEvent(new Event("change"));
}

/**
 * Whether the control that has the focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (document.querySelector("dialog[open]")) return true;
  if (target instanceof HTMLButtonElement) return key === "Enter" || key === " ";
  if (target instanceof HTMLSelectElement) return key.length > 1 || key === " ";
  if (!(target instanceof HTMLInputElement)) return false;
  return target.type === "checkbox" ? key === " " : target.type !== "range";
}

/** @param {Record<string, () => void>} actions By key, with "Shift+" before an arrow that is shifted. */
export function bindKeys(actions) {
  /** @type {Record<string, (() => void) | undefined>} */
  const all = {
    ...Object.fromEntries(Object.entries(BUTTONS).map(([key, id]) => [key, () => part(id).click()])),
    "[": () => turn("speed", -1, false),
    "]": () => turn("speed", 1, false),
    g: () => turn("grouping", 1, true),
    "/": () => part("filter").focus(),
    ":": () => part("command").focus(),
    ...actions,
  };
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" && target instanceof HTMLElement) target.blur();
    if (event.metaKey || event.ctrlKey !== event.altKey || isTaken(event)) return; // Both at once are AltGr.
    const shift = event.shiftKey && key.startsWith("Arrow") ? "Shift+" : "";
    const action = all[shift + (key.length === 1 ? key.toLowerCase() : key)];
    if (!action) return;
    event.preventDefault();
    action();
  });
  // After a click, Space and Enter should go on meaning play and take, not that button again.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof HTMLButtonElement) target.blur();
  });
}
