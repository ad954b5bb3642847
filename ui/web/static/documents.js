// The files that the editor holds: reading and saving them, and keeping what is typed but not saved.

import { Undo } from "lab/edits.js";
import { redraw, store } from "lab/store.js";

/** @import { Draft } from "lab/edits.js" */
/** @import { Document } from "lab/protocol.js" */

/** The server's limit. A far longer request would cost the connection. */
const MOST_BYTES = 256 << 10;
const DRAFT_FORMAT = 1;

/** One file in the editor. */
export class OpenFile {
  /** @type {Draft} */
  draft = { text: "", start: 0, end: 0 };
  history = new Undo();
  scroll = { left: 0, top: 0 };
  /** @type {Document | undefined} The file as it was last seen. */
  stored;
  /** The version of the file from which the draft comes. */
  base = "";
  /** Why the file cannot be read, or was not saved or run. */
  error = "";
  /** The browser has refused to keep the draft. */
  unkept = false;
  /** What was last written to the browser's storage. */
  kept = "";
  /** Requests go one at a time, so that no old answer overtakes a new one. */
  queue = Promise.resolve(false);

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** Names the draft in the browser's storage, which all the sites of one host share. */
  get key() {
    return `draft ${store.site ? new URL(".", location.href).pathname : ""} ${this.stored?.key}`;
  }

  get unsaved() {
    return this.stored !== undefined && this.draft.text !== this.stored.text;
  }

  get conflict() {
    return this.stored !== undefined && this.base !== this.stored.version;
  }

  /** @param {Draft} draft @param {string} [kind] of change, for undoing */
  edit(draft, kind = "") {
    this.history.record(this.draft, draft.text, kind);
    this.show(draft);
  }

  /** @param {Draft} draft */
  show(draft) {
    this.draft = draft;
    if (this.stored && !this.unsaved) this.base = this.stored.version;
    this.keep();
    redraw();
  }

  /** The tab's own storage wins over the shared one, which is for a tab that was closed. */
  keep() {
    const { key } = this;
    const entry = this.unsaved ? JSON.stringify({ format: DRAFT_FORMAT, base: this.base, text: this.draft.text }) : "";
    try {
      for (const storage of [sessionStorage, localStorage]) {
        if (entry) storage.setItem(key, entry);
        else if (storage.getItem(key) === this.kept) storage.removeItem(key);
      }
      this.kept = entry;
      this.unkept = false;
    } catch {
      this.unkept = Boolean(entry);
    }
  }

  /** @param {Document} stored */
  begin(stored) {
    this.stored = stored;
    this.base = stored.version;
    this.draft = { text: stored.text, start: 0, end: 0 };
    try {
      this.kept = sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key) ?? "";
      const { format, base, text } = JSON.parse(this.kept || "{}");
      if (format !== DRAFT_FORMAT) return;
      this.base = base;
      this.edit({ text, start: 0, end: 0 });
    } catch {
      // Without storage there is no draft to bring back, and keep() tells the user so.
    }
  }

  /**
   * Follows the file, unless that would lose text: typed text, or all of a file that has gone.
   * @param {Document} stored
   */
  adopt(stored) {
    if (!this.stored) return this.begin(stored);
    const follows = !this.unsaved && stored.version !== "";
    this.stored = stored;
    if (follows) this.takeStored();
    else this.show(this.draft);
  }

  /** Undo brings the draft back. */
  takeStored() {
    this.edit({ ...this.draft, text: this.stored?.text ?? "" });
  }

  /** Lets the next save replace the change that was made outside. */
  overrule() {
    this.base = this.stored?.version ?? "";
    this.show(this.draft);
  }

  /** @param {() => Promise<boolean>} request */
  inTurn(request) {
    this.queue = this.queue.then(request).finally(redraw);
    return this.queue;
  }

  read() {
    return this.inTurn(async () => {
      const { document, error = "" } = await store.ask({ ask: "read", file: this.name });
      if (!this.stored) this.error = error;
      if (document) this.adopt(document);
      return !error;
    });
  }

  /** Reports whether it was saved. @param {boolean} run whether to open the file's run, if another is open */
  save(run) {
    return this.inTurn(async () => {
      if (!this.stored) return false;
      const { text } = this.draft;
      const { document, error } =
        new Blob([text]).size > MOST_BYTES
          ? { document: undefined, error: `the editor's limit is ${MOST_BYTES >> 10} KiB` }
          : await store.ask({ ask: "save", file: this.name, text, version: this.base, run });
      this.error = document ? document.problem : `Not saved: ${error}`;
      if (!document) return false;
      if (document.conflict) this.adopt(document);
      else {
        this.stored = document;
        this.overrule();
      }
      return !document.conflict;
    });
  }
}

/** @type {Map<string, OpenFile>} */
const files = new Map();

/** @param {string} name */
export function fileNamed(name) {
  const file = files.get(name) ?? new OpenFile(name);
  files.set(name, file);
  return file;
}

/** Whether the browser may hold text that was typed into a file and never saved. @param {string} name */
export function mayHaveDraft(name) {
  try {
    return [sessionStorage, localStorage].flatMap(Object.keys).some((key) => key.endsWith(name));
  } catch {
    return false; // Storage is turned off.
  }
}

/** Saves those of some files that have changes, and reports whether all are saved now. @param {string[]} names */
export async function saveAll(names) {
  const changed = names.map(fileNamed).filter((file) => file.unsaved);
  return (await Promise.all(changed.map((file) => file.save(false)))).every(Boolean);
}

addEventListener("beforeunload", (event) => {
  if ([...files.values()].some((file) => file.unkept)) event.preventDefault();
});
