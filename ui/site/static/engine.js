// Runs the engine in a worker, in place of the socket to lab web, and starts it again if it dies.

import { fromBase64 } from "lab/files.js";
import { keep, openStorage, work } from "lab/site/storage.js";
import { notify, store, update } from "lab/store.js";

/** @import { Answer } from "lab/protocol.js" */
/** @import { Ask, Connection } from "lab/socket.js" */

/** The engine answers even while it computes, so one that is silent for this many pings is stuck in one operation. */
const SILENT_PINGS = 30;
const PING_MS = 1000;
const STOPPED = { error: "The engine has been started again." };

/** Why there is no engine, and will be none. */
export let failure = "";

/** @type {Worker | undefined} */
let worker;
/** @type {Set<() => void>} What kills each process that the engine has started. */
const children = new Set();
let ready = false;
let silence = 0;
let lastID = 0;
/** @type {Map<number, (answer: Answer) => void>} */
const waiting = new Map();
/** @type {string[]} Requests that were made while the engine was starting. */
let held = [];
/** @type {(connection: Connection) => void} */
let changed = () => {};

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response;
}

async function compile() {
  const unzipped = (await download("engine.bin")).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unzipped, { headers: { "Content-Type": "application/wasm" } }));
}

/** @param {Incoming} message */
function tellWorker(message) {
  worker?.postMessage(message, {});
}

const loading = Promise.all([
  compile(),
  download("worker.js").then(async (r) => URL.createObjectURL(new Blob([await r.text()], { type: "text/javascript" }))),
  download("labs.json").then((response) => response.json()),
  openStorage((name, bytes) => tellWorker({ put: [name, bytes] })),
]);

/** @param {string} text */
function hear(text) {
  const answer = /** @type {Answer} */ (JSON.parse(text));
  const { id = 0 } = answer;
  silence = 0;
  waiting.get(id)?.(answer);
  waiting.delete(id);
  if (ready) return;
  ready = true;
  changed("open");
  for (const input of held) tellWorker({ input });
  held = [];
}

/** @param {WebAssembly.Module} module @param {string} script @param {Child} child */
function spawn(module, script, { args, input, port }) {
  const child = new Worker(script);
  function kill() {
    children.delete(kill);
    child.terminate();
    port.close();
  }
  children.add(kill);
  port.onmessage = kill;
  child.onmessage = ({ data }) => port.postMessage(data, {});
  child.onerror = () => port.postMessage({ exit: 1 }, {});
  child.postMessage({ start: { module, args, files: new Map() }, input }, {});
}

async function start() {
  const [module, script, labs] = await loading;
  let complaint = "";
  worker = new Worker(script);
  worker.onerror = ({ message }) => died(message ?? "the browser refused to start a worker");
  worker.onmessage = async (/** @type {MessageEvent<Outgoing>} */ { data, target }) => {
    if (data.output?.[0] === 1) hear(data.output[1]);
    else if (data.output) complaint += data.output[1];
    if (data.exit !== undefined) died(complaint);
    if (data.spawn) spawn(module, script, data.spawn);
    if (!data.keep) return;
    const [id, ...change] = data.keep;
    const kept = await keep(...change);
    if (target === worker) tellWorker({ kept: [id, kept] });
  };
  const files = new Map(work);
  for (const [name, encoded] of Object.entries(labs)) files.set(name, fromBase64(encoded));
  tellWorker({ start: { module, args: [], files } });
}

function stop() {
  if (worker) worker.onmessage = worker.onerror = null;
  worker?.terminate();
  for (const kill of children) kill();
  ready = false;
  silence = 0;
  changed("lost");
  for (const resolve of waiting.values()) resolve(STOPPED);
  waiting.clear();
}

/** @param {unknown} why */
function giveUp(why) {
  failure = String(why);
  stop();
}

/** Starts a new engine on the same work. It leaves the run, which may be what ended the last one. */
export function restart() {
  stop();
  update({ scene: undefined, page: store.page === "course" ? "course" : "gallery", dialog: "", enlarged: "" });
  start().catch(giveUp);
}

/** @param {string} complaint what the engine wrote to its standard error */
function died(complaint) {
  if (!ready) return giveUp(complaint);
  let why = `The engine failed: ${complaint.split("\n")[0]}`;
  if (/stack overflow/.test(complaint)) why = "The program's calls or values are nested too deep for this browser.";
  if (/out of memory|cannot allocate/i.test(complaint)) why = "The program needs more memory than this browser gives.";
  recover(why);
}

/** @param {string} why */
function recover(why) {
  restart();
  // The requests that were under way fail first, each with a notice of its own.
  setTimeout(() => notify(`${why}\nThe run has been stopped. Your saved work is unchanged.`, true));
}

/** @type {Ask} */
function ask(request) {
  return new Promise((resolve) => {
    if (failure) return resolve({ error: failure });
    waiting.set(++lastID, resolve);
    const input = `${JSON.stringify({ ...request, id: lastID })}\n`;
    if (ready) tellWorker({ input });
    else held.push(input);
  });
}

/** @param {typeof changed} onChange @returns {Ask} */
export function connect(onChange) {
  changed = onChange;
  start().catch(giveUp);
  setInterval(() => {
    if (!ready) return;
    if (silence === 0) void ask({ ask: "ping" });
    if (++silence > SILENT_PINGS) recover(`One operation of the program took more than ${SILENT_PINGS} seconds.`);
  }, PING_MS);
  return ask;
}
