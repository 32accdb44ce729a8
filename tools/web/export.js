// Saving pictures and texts as files.
import { find, html, svg } from "./dom.js";
import { call } from "./server.js";

/** @typedef {{content: Node[], area: import("./layout.js").Area}} Picture */

const MOST_PIXELS = 8000; // Along one side.
/** @type {Record<string, string>} */
const FORMATS = { dot: "dot", puml: "plantuml", mmd: "mermaid", jsonl: "trace", pi: "state" };

/** @param {Picture} picture */
function svgText({ content, area: { x, y, width, height } }) {
  const rules = [...(find("drawing-style", HTMLLinkElement).sheet?.cssRules ?? [])].map(
    (rule) => rule.cssText,
  );
  const box = { x: x - width / 2, y: y - height / 2, width, height };
  const root = svg("svg", { class: "drawing", width, height, viewBox: Object.values(box).join(" ") });
  root.append(svg("style", {}, rules.join("\n")), svg("rect", { ...box, fill: "white" }), ...content);
  // A model's text may hold control characters, which XML cannot.
  return new XMLSerializer().serializeToString(root).replace(/[^\t\n\r -\ufffd]/g, "\ufffd");
}

/** @param {Picture} picture */
async function png(picture) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText(picture))}`;
  await image.decode();
  const { width, height } = picture.area;
  const scale = Math.min(2, MOST_PIXELS / width, MOST_PIXELS / height);
  const canvas = html("canvas", "");
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  /** @type {?Blob} */
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("The browser could not make the PNG. Try SVG.");
  return blob;
}

/**
 * @param {string} name Its extension says what to save.
 * @param {() => Picture} picture
 */
export async function download(name, picture) {
  const extension = name.slice(name.lastIndexOf(".") + 1);
  let blob;
  if (extension === "svg") blob = new Blob([svgText(picture())], { type: "image/svg+xml" });
  else if (extension === "png") blob = await png(picture());
  else blob = new Blob([await (await call("text", FORMATS[extension])).blob()]);
  const link = html("a", "");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
