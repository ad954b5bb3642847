// The field in which a program is typed: a transparent textarea over the same text in colour.

import { clamp, h, render } from "lab/dom.js";
import { indent, lineStart, newLine, sharedEnds, toggleComment, unindent, unindentCaret } from "lab/edits.js";
import { coloured, tokenize } from "lab/highlight.js";

/** @import { OpenFile } from "lab/documents.js" */
/** @import { Draft } from "lab/edits.js" */

/** A line's height in pixels, as in editor.css. */
const LINE = 20;
/** The lines in sight are coloured, and for scrolling at least this many on each side. */
const SPARE_LINES = 20;
/** A browser takes longer to type more characters than these than to set the whole text. */
const MOST_RETYPED = 80;

const area = document.createElement("textarea");
const rows = Object.assign(document.createElement("div"), { className: "rows", ariaHidden: "true" });
const sheet = Object.assign(document.createElement("div"), { className: "code-sheet" });
export const codeBox = Object.assign(document.createElement("div"), { className: "code-box" });
sheet.append(rows, area);
codeBox.append(sheet);
for (const name of ["autocapitalize", "autocomplete", "autocorrect", "wrap"]) area.setAttribute(name, "off");
area.spellcheck = false;
area.setAttribute("aria-describedby", "editor-keys");

/** @type {OpenFile | undefined} */
let file;
/** @type {Map<number, string>} The class of each marked line. */
let marks = new Map();
let painted = "";
/** Tab indents only once the user works in the text, so that tabbing through the page passes it. */
let engaged = false;
let retyping = false;

/** Shows a file. @param {OpenFile} next @param {Map<number, string>} marked */
export function showCode(next, marked) {
  const another = next !== file;
  const parent = codeBox.isConnected && codeBox.parentElement;
  [file, marks] = [next, marked];
  area.ariaLabel = `Text of ${next.name}`;
  paint(another);
  const { scroll } = next;
  // An element that is put elsewhere in the page forgets its scrolling.
  queueMicrotask(() => {
    if (another || codeBox.parentElement !== parent) codeBox.scrollTo(scroll);
  });
}

/** @param {boolean} [select] whether to set the selection, even if the text is the same */
function paint(select = false) {
  if (!file) return;
  const { name, draft, scroll } = file;
  const stale = area.value !== draft.text;
  if (stale) area.value = draft.text;
  if (stale || select) area.setSelectionRange(draft.start, draft.end);
  const count = Math.ceil(innerHeight / LINE) + 3 * SPARE_LINES;
  const above = (Math.floor(scroll.top / LINE / SPARE_LINES) - 1) * SPARE_LINES;
  const picture = `${above} ${count} ${[...marks]} ${draft.text}`;
  if (picture === painted) return;
  painted = picture;
  const lines = draft.text.split("\n");
  const first = clamp(above, 0, lines.length - count);
  // A string may have begun on any line above.
  const shown = tokenize(lines.slice(0, first + count).join("\n"), name).slice(first);
  rows.style = `height:${LINE * lines.length}px;padding-top:${LINE * first}px;counter-reset:line ${first}`;
  render(
    rows,
    shown.map((tokens, index) => h("div", { class: marks.get(first + index + 1) }, h("code", {}, coloured(tokens)))),
    h("div.widest", {}, h("code", {}, widest(lines))),
  );
}

/** It keeps the sheet as wide as the text, wherever that is scrolled to. @param {string[]} lines */
function widest(lines) {
  return lines.map((line) => line.replaceAll("\t", "    ")).reduce((a, b) => (b.length > a.length ? b : a));
}

/** The browser scrolls to the caret only for its own edits. */
function revealCaret() {
  const { value, selectionEnd: at } = area;
  const top = LINE * (value.slice(0, at).split("\n").length - 1);
  codeBox.scrollTop = clamp(codeBox.scrollTop, top + 2 * LINE - codeBox.clientHeight, top - LINE);
  if (!value.slice(lineStart(value, at), at).trim()) codeBox.scrollLeft = 0;
}

/** Puts the keyboard in the text, and the caret on a line if one is given. @param {number} [line] */
export function focusCode(line) {
  if (!file) return;
  if (line) {
    const lines = area.value.split("\n");
    const before = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const at = before + (lines[line - 1] ?? "").search(/\S|$/);
    area.setSelectionRange(at, at);
  }
  area.focus({ preventScroll: true });
  engaged = true;
  revealCaret();
}

/** @returns {Draft} */
function typed() {
  return { text: area.value, start: area.selectionStart, end: area.selectionEnd };
}

/**
 * @param {Event} event
 * @param {(draft: Draft, file: OpenFile) => Draft | undefined} change @param {boolean} [undoable]
 */
function apply(event, change, undoable = true) {
  const draft = file && change(typed(), file);
  if (!file || !draft) return;
  event.preventDefault();
  file.draft = typed();
  if (undoable) file.edit(draft);
  else file.show(draft);
  retype(draft.text);
  paint(true);
  revealCaret();
}

/** Makes a small change as if it were typed, since setting the value lays out every line again. @param {string} text */
function retype(text) {
  const { head, tail } = sharedEnds(area.value, text);
  const [end, added] = [area.value.length - tail, text.slice(head, text.length - tail)];
  if (document.activeElement !== area || end - head + added.length > MOST_RETYPED) return;
  area.setSelectionRange(head, end);
  retyping = true;
  document.execCommand("insertText", false, added);
  retyping = false;
}

/** @param {Event} event @param {boolean} forwards */
function travel(event, forwards) {
  apply(event, (draft, { history }) => (forwards ? history.redo(draft) : history.undo(draft)), false);
}

// Not keydown, which a tablet's keyboard does not send for these.
area.addEventListener("beforeinput", (event) => {
  if (retyping) return;
  const { inputType } = event;
  if (file) file.draft = typed();
  if (inputType === "insertLineBreak") apply(event, newLine);
  else if (inputType === "deleteContentBackward") apply(event, unindentCaret);
  else if (inputType.startsWith("history")) travel(event, inputType === "historyRedo");
});

area.addEventListener("input", (event) => {
  if (retyping) return;
  const kind = event instanceof InputEvent ? event.inputType : "";
  engaged = true;
  file?.edit(typed(), /Text|Content/.test(kind) ? kind : "");
  paint();
});

area.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.isComposing) return;
  if (key === "tab") {
    if (engaged && !command) apply(event, event.shiftKey ? unindent : indent);
  } else if (command && (key === "z" || (key === "y" && event.ctrlKey))) travel(event, key === "y" || event.shiftKey);
  else if (command && key === "/") apply(event, toggleComment);
  engaged ||= key !== "tab" && key !== "shift";
});

area.addEventListener("pointerdown", () => (engaged = true));
area.addEventListener("blur", () => {
  engaged &&= !document.hasFocus();
  if (file && file.draft.text === area.value) file.draft = typed();
});

// A new character can scroll the textarea before the sheet has grown, which would part it from its colours.
area.addEventListener("scroll", () => {
  codeBox.scrollBy(area.scrollLeft, area.scrollTop);
  area.scrollTo(0, 0);
});

codeBox.addEventListener("scroll", () => {
  if (file) file.scroll = { left: codeBox.scrollLeft, top: codeBox.scrollTop };
  paint();
});
