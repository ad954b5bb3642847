// Runs the engine as a process: with arguments, files and standard streams, which are messages to whoever started it.
// wasm_exec.js and files.js come before this in one script.

/**
 * @typedef {object} Start
 * @property {WebAssembly.Module} module
 * @property {string[]} args
 * @property {Map<string, Uint8Array>} files
 */
/**
 * @typedef {object} Incoming A message to the worker.
 * @property {Start} [start]
 * @property {string} [input] more of the standard input
 * @property {[string, Uint8Array | undefined]} [put] a file that has changed outside
 * @property {[number, boolean]} [kept] the answer to a keep
 */
/**
 * @typedef {object} Outgoing A message from it.
 * @property {[number, string]} [output] one write to a stream
 * @property {number} [exit]
 * @property {[number, string, Uint8Array | undefined, Uint8Array | undefined]} [keep] an ID, and the arguments of Keep
 * @property {Child} [spawn]
 */
/**
 * @typedef {object} Child Another process, for the page to start.
 * @property {string[]} args
 * @property {string} input
 * @property {MessagePort} port takes what the process reports; any message that comes from it kills the process
 */

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

const memoryFiles = new MemoryFiles();
/** @type {Uint8Array[]} */
const unread = [];
let inputArrived = () => {};
/** @type {Map<number, (kept: boolean) => void>} */
const keeping = new Map();
let lastKeep = 0;

/** @param {Outgoing} message @param {Transferable[]} [transfer] */
function report(message, transfer) {
  postMessage(message, { transfer });
}

/** @type {Keep} */
function askToKeep(name, before, after) {
  return new Promise((resolve) => {
    keeping.set(++lastKeep, resolve);
    report({ keep: [lastKeep, name, before, after] });
  });
}

/** @param {Uint8Array} into */
async function readInput(into) {
  while (unread.length === 0) await new Promise((resolve) => (inputArrived = () => resolve(null)));
  const part = unread[0].subarray(0, into.length);
  into.set(part);
  unread[0] = unread[0].subarray(part.length);
  if (unread[0].length === 0) unread.shift();
  return part.length;
}

/** @param {number} stream @param {Uint8Array} bytes */
function writeOutput(stream, bytes) {
  // What the engine writes before it first speaks is what it hands out, which follows the site and is not stored.
  memoryFiles.keep = askToKeep;
  report({ output: [stream, new TextDecoder().decode(bytes)] });
  return bytes.length;
}

/** @type {Record<string, (...args: any[]) => unknown>} Go always passes a whole buffer, so its bounds are left out. */
const CALLS = {
  read: (file, into, _start, _length, at) => (file === STDIN ? readInput(into) : memoryFiles.read(file, into, at)),
  write: (file, bytes, _start, _length, at) =>
    file === STDOUT || file === STDERR ? writeOutput(file, bytes) : memoryFiles.write(file, bytes, at),
  open: (path, flags) => memoryFiles.open(path, flags),
  close: (file) => memoryFiles.close(file),
  ftruncate: (file, size) => memoryFiles.ftruncate(file, size),
  stat: (path) => memoryFiles.stat(path),
  lstat: (path) => memoryFiles.stat(path),
  fstat: (file) => memoryFiles.fstat(file),
  readdir: (path) => memoryFiles.readdir(path),
  mkdir: (path) => memoryFiles.mkdir(path),
  rmdir: (path) => memoryFiles.rmdir(path),
  unlink: (path) => memoryFiles.unlink(path),
  rename: (from, to) => memoryFiles.rename(from, to),
};

/** Puts these in place of the stand-ins of wasm_exec.js, which refuse every call. */
function provideSystem() {
  const { fs, path, process } = /** @type {any} */ (globalThis);
  for (const [name, call] of Object.entries(CALLS)) {
    fs[name] = (/** @type {any[]} */ ...args) => {
      const done = args.pop();
      (async () => call(...args))()
        .then(
          (result) => done(null, result),
          (error) => done(error.code ? error : failure("ENOSPC")),
        )
        .catch(crash);
    };
  }
  Object.assign(fs, { constants: FLAGS, writeSync: writeOutput });
  path.resolve = absolute;
  process.cwd = () => HOME;
}

/** Ends the process for what Go cannot catch, in the words that Go would use. @param {unknown} error */
function crash(error) {
  const text = String(error);
  report({ output: [STDERR, /call stack|recursion/i.test(text) ? "stack overflow\n" : `${text}\n`] });
  report({ exit: 1 });
  close();
}

/**
 * Starts the engine again, for package sandbox. It returns a function that kills it.
 * The page makes the worker, since in Firefox `new Worker` inside a worker now and then never returns.
 * @param {string} words @param {string} input
 * @param {(stream: number, text: string) => void} write @param {(status: number) => void} exited
 */
function startProcess(words, input, write, exited) {
  const { port1: child, port2: port } = new MessageChannel();
  child.onmessage = (/** @type {MessageEvent<Outgoing>} */ { data: { output, exit } }) => {
    if (output) write(...output);
    if (exit === undefined) return;
    child.onmessage = null;
    exited(exit);
  };
  report({ spawn: { args: words.split(" "), input, port } }, [port]);
  return () => {
    child.onmessage = null;
    child.postMessage("kill", {});
  };
}

/** @param {Start} start */
async function runProcess({ module, args, files }) {
  provideSystem();
  for (const [name, bytes] of files) memoryFiles.put(name, bytes);
  Object.assign(globalThis, { startProcess });
  const go = new /** @type {any} */ (globalThis).Go();
  go.argv = ["lab", ...args];
  go.exit = (/** @type {number} */ exit) => report({ exit });
  await go.run(await WebAssembly.instantiate(module, go.importObject));
}

addEventListener("error", (event) => {
  event.preventDefault();
  crash(event.message);
});

addEventListener("message", (/** @type {MessageEvent<Incoming>} */ { data: { start, input, put, kept } }) => {
  if (start) runProcess(start).catch(crash);
  if (put) memoryFiles.put(...put);
  if (input) {
    unread.push(new TextEncoder().encode(input));
    inputArrived();
  }
  if (kept) {
    keeping.get(kept[0])?.(kept[1]);
    keeping.delete(kept[0]);
  }
});
