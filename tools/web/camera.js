// Panning and zooming a drawing.
import { set } from "./dom.js";

/** @typedef {import("./layout.js").Area} Area */

const CLOSEST_FIT = 1.25;
const TOO_FAR_TO_READ = 0.2;
const READABLE = 0.8;
const MOST_MAGNIFIED = 3;
const BORDER = 24; // Pixels.

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Until the user moves it, it keeps the whole drawing in sight. */
  follows = true;

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.element = element;
    new ResizeObserver(() => this.#apply()).observe(element);
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top, width, height } = element.getBoundingClientRect();
      const [dx, dy] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
      this.zoom(Math.exp(-event.deltaY / 400), dx, dy);
    });
  }

  /**
   * In pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x += dx / this.scale;
    this.y += dy / this.scale;
    this.follows = false;
    this.#apply();
  }

  /**
   * About a point so many pixels from the middle.
   * @param {number} factor
   */
  zoom(factor, dx = 0, dy = 0) {
    this.pan(dx, dy);
    this.scale = Math.min(this.scale * factor, 6);
    this.pan(-dx, -dy);
  }

  /** @param {Area} area */
  fit({ x, y, width, height }) {
    const { clientWidth, clientHeight } = this.element;
    [this.x, this.y] = [x, y];
    this.scale = Math.min((clientWidth - BORDER) / width, (clientHeight - BORDER) / height, CLOSEST_FIT);
    if (!(this.scale > 0)) this.scale = 1; // There is no room at all.
    this.#apply();
  }

  /** @param {Area} area */
  sees({ x, y, width, height }) {
    return (
      (2 * Math.abs(x - this.x) + width) * this.scale <= this.element.clientWidth &&
      (2 * Math.abs(y - this.y) + height) * this.scale <= this.element.clientHeight
    );
  }

  #apply() {
    const [width, height] = [this.element.clientWidth / this.scale, this.element.clientHeight / this.scale];
    set(this.element, { viewBox: `${this.x - width / 2} ${this.y - height / 2} ${width} ${height}` });
    this.element.classList.toggle("far", this.scale < TOO_FAR_TO_READ);
    const magnified = Math.min(Math.max(READABLE / this.scale, 1), MOST_MAGNIFIED);
    this.element.style.setProperty("--magnified", magnified.toFixed(1));
  }
}
