// Sends what the user does to the server, and shows each view that comes back.
import { chartPicture } from "./chart.js";
import { find, part } from "./dom.js";
import { download } from "./export.js";
import { bindKeys } from "./keys.js";
import { NetworkPane } from "./network_pane.js";
import { RecordPane } from "./record_pane.js";
import { call } from "./server.js";
import { baseName, SourcePane } from "./source_pane.js";
import { StepsPane } from "./steps_pane.js";

/** @typedef {import("./types.js").View} View */

const POLL_EVERY = 400; // Milliseconds, as are the next two.
const LONGEST_FLIGHT = 800;
const SHORTEST_TICK = 100; // Faster play takes several steps at a time.

const timeline = find("timeline", HTMLInputElement);
const filter = find("filter", HTMLInputElement);
const commandBox = find("command", HTMLInputElement);

/** @type {View | undefined} */
let view;
/** @type {Promise<unknown>} Requests go one at a time, in order. */
let queue = Promise.resolve();
/** @type {symbol | undefined} Stands for the present spell of playing. */
let playing;
/** @type {number | undefined} Where the timeline has been dragged to, until that is sent. */
let wanted;
let loadError = "";

const source = new SourcePane(send);
const record = new RecordPane({ seek, light, fail });
const network = new NetworkPane((kind, id) => (kind === "process" ? inspect(id) : ask(`why chan=${id}`)));
const steps = new StepsPane({
  // A click means the step that was seen. A key that is pressed ahead means the one that is there by then.
  take: (number, value, clicked) =>
    send(`${number} ${value}`, clicked ? { revision: view?.revision ?? 0 } : {}),
  light,
  turnTo: (page) => send("", { page }),
});

/** @param {string} text */
function notify(text, isError = true) {
  part("notice").textContent = text;
  part("notice").className = isError ? "error" : "";
  part("notice").hidden = text === "";
}

/** @param {unknown} error */
function fail(error) {
  play(false);
  notify(error instanceof Error ? error.message : String(error));
}

/** @param {() => Promise<unknown>} job */
function enqueue(job) {
  return (queue = queue.then(job).catch(fail));
}

/**
 * @param {string} command
 * @param {Record<string, number>} numbers
 */
async function request(command, numbers = {}, quietly = false) {
  await show(await (await call("view", command, numbers)).json(), quietly);
}

/**
 * @param {string} command
 * @param {Record<string, number>} numbers
 */
function send(command, numbers = {}) {
  return enqueue(() => request(command, numbers));
}

/** @param {string} command Its answer goes to the console. */
function ask(command) {
  record.say([{ text: `> ${command}`, error: false }]);
  enqueue(async () => {
    await request(command, {}, true);
    if (view?.said.length) record.open("console");
  });
}

/** @param {number} position Of those asked for while the server is busy, only the last is sent. */
function seek(position) {
  play(false);
  if (wanted === undefined) {
    enqueue(() => {
      const numbers = { position: wanted ?? position };
      wanted = undefined;
      return request("", numbers);
    });
  }
  wanted = position;
}

/** @param {{parties: import("./types.js").Party[], channel: string} | undefined} step */
function light(step) {
  network.graph.light(step?.parties ?? [], step?.channel ?? "");
  source.light(step?.parties ?? []);
}

/** @param {string} id */
function inspect(id) {
  const process = view?.network.nodes.find((node) => node.id === id);
  if (process) light({ parties: [{ ...process, node: id }], channel: "" });
  record.inspected = id;
  record.open("process");
}

function inspectNext() {
  const nodes = view?.network.nodes ?? [];
  const next = nodes[(nodes.findIndex(({ id }) => id === record.inspected) + 1) % nodes.length];
  if (next) inspect(next.id);
}

async function fetchSources() {
  /** @type {import("./types.js").Sources} */
  const sources = await (await call("sources")).json();
  source.show(sources);
  const error = sources.diagnostics.find(({ severity }) => severity === "error");
  const place = error?.file ? `${baseName(error.file)}:${error.line}:${error.column}: ` : "";
  loadError = error ? `${place}${error.message}\nThe run is still on the model as it last loaded.` : "";
  if (sources.files.length === 0) return;
  part("model").textContent = baseName(sources.files[0].path);
  document.title = `${part("model").textContent} - nupi step`;
}

const speed = () => Number(find("speed", HTMLSelectElement).value);

function flightTime() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  return playing ? Math.min(LONGEST_FLIGHT, 900 / speed()) : LONGEST_FLIGHT;
}

/**
 * @param {View} next
 * @param {boolean} quietly
 */
async function show(next, quietly) {
  /** @param {import("./types.js").Event} event */
  const adds = (event) => event.kind === "add" && event.position === next.position;
  const hasNewFile = next.events.some(adds) || next.network.nodes.some(({ file }) => !source.has(file));
  if (next.edition !== view?.edition || hasNewFile) await fetchSources();
  if (next.filter !== view?.filter) filter.value = next.filter;
  view = next;
  network.show(next, flightTime());
  source.showBreakpoints(next.breakpoints);
  steps.show(next);
  record.say(next.said);
  record.show(next);
  const said = quietly ? [] : next.said;
  const lines = [...said.map(({ text }) => text), loadError].filter((text) => text);
  notify(lines.join("\n"), loadError !== "" || said.some(({ error }) => error));
  showControls(next);
}

/** @param {View} view */
function showControls({ position, length, steps: count, time, end }) {
  timeline.max = String(length);
  if (wanted === undefined) timeline.value = String(position);
  part("status").textContent = `step ${count.toLocaleString("en")}, time ${Number(time.toPrecision(9))}`;
  const usable = {
    start: position > 0,
    back: position > 0,
    forward: position < length,
    random: !end,
    play: !end || position < length,
  };
  for (const [id, enabled] of Object.entries(usable)) find(id, HTMLButtonElement).disabled = !enabled;
}

/** @param {boolean} on It redoes what was undone, and then takes random steps. */
async function play(on) {
  const spell = (playing = on ? Symbol() : undefined);
  part("play").textContent = on ? "Pause" : "Play";
  while (spell && playing === spell && view) {
    const started = performance.now();
    const count = Math.ceil((speed() * SHORTEST_TICK) / 1000);
    const ahead = view.length - view.position;
    await send(ahead > 0 ? `forward ${Math.min(count, ahead)}` : `run ${count}`);
    if (playing === spell && (!view.wentOn || (view.end && view.position === view.length))) play(false);
    await new Promise((resolve) =>
      setTimeout(resolve, started + (1000 * count) / speed() - performance.now()),
    );
  }
}

/** Notices an edit to the model, or a step taken in another window. */
async function poll() {
  await enqueue(async () => {
    /** @type {{revision: number, edition: number}} */
    const { revision, edition } = await (await call("poll")).json();
    if (revision !== view?.revision || edition !== view?.edition) await request("");
  });
  setTimeout(poll, POLL_EVERY);
}

/** @param {string} choice */
function exportAs(choice) {
  const picture = () => {
    if (choice.startsWith("chart")) {
      record.draw("chart");
      return chartPicture();
    }
    const layers = [...network.graph.element.children].filter(({ id }) => id !== "flight");
    return { content: layers.map((layer) => layer.cloneNode(true)), area: network.graph.bounds() };
  };
  download(`${part("model").textContent?.replace(/\.pi$/, "")}-${choice}`, picture).catch(fail);
}

/** @param {number} by Counted from where the requests before it will have led. */
const stepBy = (by) => {
  play(false);
  enqueue(() => request("", { position: Math.max(0, (view?.position ?? 0) + by) }));
};

part("start").onclick = () => seek(0);
part("back").onclick = () => stepBy(-1);
part("forward").onclick = () => stepBy(1);
part("random").onclick = () => send("run 1");
part("play").onclick = () => play(!playing);
part("notice").onclick = () => notify(loadError);
part("open-help").onclick = () => find("help", HTMLDialogElement).showModal();
part("open-export").onclick = () => find("exports", HTMLDialogElement).showModal();
part("exports").onsubmit = ({ submitter }) => {
  if (submitter instanceof HTMLButtonElement && submitter.value) exportAs(submitter.value);
};
timeline.oninput = () => seek(Number(timeline.value));
filter.onchange = () => send(`filter ${filter.value}`);
filter.oninput = () => filter.value === "" && send("filter");
commandBox.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || commandBox.value.trim() === "") return;
  ask(commandBox.value);
  commandBox.select();
});

const { camera } = network.graph;
bindKeys({
  ...Object.fromEntries([..."123456789"].map((digit, index) => [digit, () => steps.take(index)])),
  Enter: () => steps.take(),
  ArrowUp: () => steps.moveChoice(-1),
  ArrowDown: () => steps.moveChoice(1),
  End: () => seek(view?.length ?? 0),
  "Shift+ArrowLeft": () => camera.pan(-80, 0),
  "Shift+ArrowRight": () => camera.pan(80, 0),
  "Shift+ArrowUp": () => camera.pan(0, -80),
  "Shift+ArrowDown": () => camera.pan(0, 80),
  "+": () => camera.zoom(1.3),
  "=": () => camera.zoom(1.3),
  "-": () => camera.zoom(1 / 1.3),
  n: inspectNext,
  v: () => record.openNext(),
});
poll();
