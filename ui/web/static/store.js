// What the page knows, and the one way that it is redrawn.

/** @import { Content } from "lab/dom.js" */
/** @import { Answer, Board, Request, Run, State, Stop, Welcome } from "lab/protocol.js" */
/** @import { Ask, Connection } from "lab/socket.js" */

/** @typedef {{run: Run, state: State, board?: Board, stop?: Stop}} Scene An open run at the cursor. */
/**
 * @typedef {object} Site What a static site does in its own way. See ui/site.
 * @property {(changed: (connection: Connection) => void) => Ask} connect
 * @property {() => Content} starting the page until the engine has answered
 * @property {() => Content} banners
 * @property {() => Content} buttons
 * @property {Record<string, {title: string, view: (scene: Scene) => Content}>} dialogs
 */

export const store = {
  /** @type {Site | undefined} */
  site: undefined,
  /** @type {Ask} */
  ask: async () => ({}),
  /** @type {Connection} */
  connection: "lost",
  /** How many changes of run or page are under way. The URL waits for them, so that each makes one entry of history. */
  navigating: 0,
  /** @type {Welcome | undefined} */
  welcome: undefined,
  /** @type {Scene | undefined} */
  scene: undefined,
  page: "run",
  /** @type {Record<string, string>} The chosen tab of each panel. */
  tabs: {},
  enlarged: "",
  dialog: "",
  /** What the latest command said, and whether it was refused. */
  notice: { text: "", bad: false },
  /** @type {(elements: boolean) => void} Paints the canvases, and if asked first patches the elements. */
  draw: () => {},
};

let scheduled = false;
let stale = false;

/** Paints the canvases at the next frame, once however often it is asked. */
export function repaint() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    const elements = stale;
    scheduled = stale = false;
    store.draw(elements);
  });
}

/** The same for the whole page. */
export function redraw() {
  stale = true;
  repaint();
}

/** @param {Partial<typeof store>} changes */
export function update(changes) {
  Object.assign(store, changes);
  redraw();
}

/** @param {string} panel @param {string} tab */
export function showTab(panel, tab) {
  update({ tabs: { ...store.tabs, [panel]: tab } });
}

/** Whether this page may move the cursor. */
export function steers() {
  return store.welcome?.role !== "viewer";
}

/** Whether this page may start runs and use the whole command language. */
export function controls() {
  return store.welcome?.role === "controller";
}

/**
 * Sends a request that changes something, and shows why if it is refused.
 * @param {Partial<Request>} request
 * @param {boolean} [aloud] whether to show what it says in any case
 */
export async function act(request, aloud = false) {
  const answer = await store.ask({ ...request, aloud });
  const text = answer.error ?? (aloud ? answer.said : "");
  // The new state is drawn when it comes. A frame before that would only delay it.
  if (text || store.notice.text) notify(text, Boolean(answer.error));
  return answer;
}

const NOTICE_MS = 4000;
let noticeTimer = 0;

/** Shows a notice, or with no text takes it away. A single line that is no refusal goes by itself. */
export function notify(text = "", bad = false) {
  update({ notice: { text, bad } });
  clearTimeout(noticeTimer);
  if (text && !bad && !text.includes("\n")) noticeTimer = setTimeout(() => notify(), NOTICE_MS);
}

/** Puts the notice away, for viewers too. */
export function dismissNotice() {
  notify();
  if (controls()) void store.ask({ ask: "show" });
}

/** Runs a line of the debugger's language. @param {string} line @param {boolean} [aloud] */
export function command(line, aloud = false) {
  return act({ ask: "command", line }, aloud);
}

/** Takes in a new state, unless a later one is here already. @param {Answer} answer */
export function accept({ run = store.scene?.run, state, board, stop }) {
  const before = store.scene;
  if (!run || !state || (before && state.version <= before.state.version)) return;
  const another = run.id !== before?.run.id;
  // A finding comes to the front, whichever tab was chosen before.
  const found = state.view.findings.length > 0 && (another || before?.state.view.findings.length === 0);
  const lasting = store.notice.bad || store.notice.text.includes("\n");
  if (before && another && lasting) notify();
  if (!steers() && board) {
    if (board.said !== (before?.board?.said ?? "")) notify(board.said);
    if (board.comparing !== before?.board?.comparing) store.page = board.comparing ? "compare" : "run";
  }
  update({ scene: { run, state, board, stop }, tabs: found && !stop ? {} : store.tabs });
}

/** Waits for the state as it is now, with all that this page has asked for. */
export async function refresh() {
  if (controls()) accept(await store.ask({ ask: "refresh", seen_run: store.scene?.run.version }));
}

/**
 * Changes the run or page, in its turn, since a URL that is still being read would move the cursor afterwards.
 * @param {() => Promise<Answer>} send
 * @param {() => Partial<typeof store>} shown how to show it, unless it is refused
 */
export async function navigate(send, shown) {
  while (store.navigating > 0) await new Promise(requestAnimationFrame);
  store.navigating++;
  const { hash } = location;
  const answer = await send();
  await refresh();
  store.navigating--;
  // The page writes no URL meanwhile, so another one means that the user has gone back.
  update(answer.error || location.hash !== hash ? {} : shown());
  return answer;
}

let opening = false;

/**
 * Opens another run, and shows it. While one is opening, the second click of a double one opens nothing.
 * @param {Partial<Request>} request
 * @param {Partial<typeof store>} [shown] how to show it
 * @param {(request: Partial<Request>) => Promise<Answer>} [send]
 */
export async function openRun(request, shown = {}, send = act) {
  if (opening) return {};
  opening = true;
  const answer = await navigate(
    () => send(request),
    () => ({ page: "run", dialog: "", enlarged: "", ...shown }),
  );
  opening = false;
  return answer;
}

/** @type {Map<string, {key: string, run?: number, busy: boolean, answer?: Answer}>} */
const queries = new Map();

/** Forgets every answer, as after a new connection. */
export function forgetQueries() {
  queries.clear();
}

/**
 * Returns the latest answer in a slot, and asks again when what it depends on has
 * changed. One request is under way at a time, so a burst costs two.
 * @param {string} slot @param {Partial<Request>} request @param {unknown} [dependsOn]
 */
export function query(slot, request, dependsOn = request) {
  const run = store.scene?.run.id;
  const kept = queries.get(slot);
  const entry = kept && kept.run === run ? kept : { key: "", run, busy: false };
  const key = JSON.stringify(dependsOn);
  queries.set(slot, entry);
  if (key !== entry.key && !entry.busy && store.connection === "open") {
    Object.assign(entry, { key, busy: true });
    void store.ask(request).then((answer) => {
      Object.assign(entry, { answer, busy: false });
      redraw();
    });
  }
  return entry.answer;
}

/** @type {string | undefined} */
let queuedSeek;
let seeking = false;

/** Goes to a step or a time. While dragging, only the latest target is sent. @param {string | number} target */
export async function seek(target) {
  queuedSeek = String(target);
  if (seeking || !steers()) return;
  for (seeking = true; queuedSeek !== undefined;) {
    const line = `goto ${queuedSeek}`;
    queuedSeek = undefined;
    await command(line);
  }
  seeking = false;
}
