// The editor's panel: which file it shows, its findings, saving and rerunning, and new programs.

import { codeBox, focusCode, showCode } from "lab/codebox.js";
import { fileNamed } from "lab/documents.js";
import { h } from "lab/dom.js";
import { sharedEnds } from "lab/edits.js";
import { offerDownload } from "lab/files.js";
import { baseName } from "lab/format.js";
import { act, command, controls, notify, openRun, query, redraw, refresh, showTab, store, update } from "lab/store.js";
import { panel, singly } from "lab/widgets.js";

/** @import { OpenFile } from "lab/documents.js" */
/** @import { Content } from "lab/dom.js" */
/** @import { Scene } from "lab/store.js" */

/** @typedef {{file: string, line: number, text: string}} Mark What is wrong at a line of the saved text. */

const MOST_MARKS = 20;
const COMMAND = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** The file that is open beside the run, or "". */
export let edited = "";
/** Counts the times that files may have changed outside the page. */
let revision = 0;
/** The file that was last read, and when. */
let lastRead = "";
let wantsFocus = false;
/** The run that the editor has started, until it has ended. */
let awaited = 0;

addEventListener("focus", () => {
  revision++;
  redraw();
});

/** @param {string} file or "" to close the editor */
export function chooseFile(file) {
  edited = file;
  revision++;
  redraw();
}

/** Opens a file with the keyboard in it. @param {string} file */
function editFile(file) {
  wantsFocus = true;
  chooseFile(file);
}

/** Turns an open editor to a program that is about to run, or closes it. @param {string} program */
export async function followProgram(program) {
  if (edited) chooseFile((await store.ask({ ask: "editable" })).editable?.files.includes(program) ? program : "");
}

function editable() {
  return query("editable", { ask: "editable" }, revision)?.editable;
}

/** Edits the open file, or else the run's, or else offers a new program. */
export async function startEditing() {
  if (store.page === "course") return focusCode();
  const file = edited || (await act({ ask: "editable" })).editable?.of_run;
  if (!file) return offerExamples();
  editFile(file);
  update({ page: "run", enlarged: store.enlarged === "editor" ? "editor" : "" });
}

export function editButton() {
  if (!controls() || edited) return undefined;
  const [label, title] = editable()?.of_run ? ["Edit", "Edit the program (E)"] : ["New", "New program (N)"];
  return h("button.quiet.edit", { title, onclick: startEditing }, label);
}

export function offerExamples() {
  update({ dialog: "examples" });
}

/** @param {string} file */
async function create(file) {
  await openRun({ ask: "create", file }, { tabs: {} }, async (request) => {
    const answer = await act(request);
    if (!answer.created) return answer;
    editFile(answer.created);
    store.welcome = (await store.ask({ ask: "welcome" })).welcome ?? store.welcome;
    return answer;
  });
}

export function examplesView() {
  queueMicrotask(() => {
    if (!document.activeElement?.closest(".dialog"))
      document.querySelector(".examples")?.querySelector("button")?.focus();
  });
  return h(
    "div.examples",
    {},
    editable()?.examples.map(({ name, summary }) =>
      h(
        "button.row",
        { "data-example": name, onclick: singly(() => create(name)) },
        h("b", {}, name),
        h("small", {}, summary),
      ),
    ),
  );
}

/** @param {OpenFile} file */
async function rerun(file) {
  const saved = await file.save(true);
  await refresh();
  if (!saved || file.error) return;
  awaited = store.scene?.run.id ?? 0;
  notify();
}

/** A run with a finding opens there by itself. A clean one goes on to a breakpoint, or shows how it ended. */
async function showOutcome() {
  await command("continue");
  await refresh();
  const state = store.scene?.state;
  if (state) showTab("text", state.stopped ? "Source" : state.view.output.length > 0 ? "Output" : "Result");
}

/** The editor beside the run, if it is open. @param {Scene} scene */
export function runEditor({ run, state }) {
  if (!edited || !controls()) return undefined;
  const file = fileNamed(edited);
  if (run.id === awaited && run.outcome) {
    awaited = 0;
    if (run.outcome.findings.length === 0 && state.view.step <= state.start) void showOutcome();
  }
  const inRun = file.stored?.in_run;
  const findings = inRun ? (run.outcome?.findings ?? []) : [];
  const [frame] = (state.view.stack ?? []).filter((level) => inRun && baseName(level.file) === baseName(edited));
  return editorPanel(file, {
    files: editable()?.files ?? [],
    marks: findings.flatMap(({ kind, message, places }) =>
      (places ?? []).map((place) => ({ ...place, text: `${kind}: ${message.split("\n")[0]}` })),
    ),
    current: frame?.line,
    note: file.stored && !inRun ? "It is not part of the open run." : "",
    verb: "Run",
    run: () => rerun(file),
    save: () => rerun(file),
    tools: [
      h("button.quiet", { title: "New program (N)", onclick: offerExamples }, "New"),
      h("button.quiet", { "aria-label": "Close the editor", onclick: close }, "×"),
    ],
  });
}

function close() {
  chooseFile("");
  update({ enlarged: "" });
}

/** Where a line of the saved text is in the draft, or 0 if it has been changed. @param {OpenFile} file */
function lineMap({ stored, draft }) {
  if (stored?.text === draft.text) return (/** @type {number} */ line) => line;
  const [before, after] = [stored?.text ?? "", draft.text].map((text) => text.split("\n"));
  const { head, tail } = sharedEnds(before, after);
  return (/** @type {number} */ line) => {
    if (line > before.length - tail) return line + after.length - before.length;
    return line <= head ? line : 0;
  };
}

/**
 * @param {OpenFile} file
 * @param {{files: string[], marks: Mark[], current?: number, note?: string, verb: string,
 *   run: () => unknown, save: () => unknown, tools?: Content}} setting
 */
export function editorPanel(file, { files, marks, current = 0, note = "", verb, run, save, tools }) {
  const moment = `${file.name} ${revision} ${store.scene?.run.id} ${store.connection}`;
  if (moment !== lastRead && store.connection === "open") void file.read();
  lastRead = moment;
  const moved = lineMap(file);
  const own = marks.filter((mark) => baseName(mark.file) === baseName(file.name) && moved(mark.line) > 0);
  const lines = new Map(own.map(({ line, text }) => [moved(line), text]));
  const classes = new Map([[moved(current), "current"]]);
  for (const line of lines.keys()) classes.set(line, "faulty");
  if (file.stored) showCode(file, classes);
  if (file.stored && wantsFocus && !store.dialog) {
    wantsFocus = false;
    queueMicrotask(focusCode);
  }

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const action = (event.ctrlKey || event.metaKey) && !event.altKey && { Enter: run, s: save }[event.key];
    if (action) {
      event.preventDefault();
      if (!event.repeat) void action();
    } else if (event.key === "Escape" && event.target instanceof HTMLTextAreaElement) {
      event.stopPropagation();
      document.getElementById("editor-keys")?.focus();
    }
  };
  const body = () =>
    h(
      "div.editor",
      { onkeydown },
      file.stored ? codeBox : h("p.empty", {}, file.error),
      h(
        "p.editor-keys",
        { id: "editor-keys", tabindex: -1 },
        h("b", { class: file.unsaved ? "unsaved" : "saved" }, status(file)),
        ` ${note} ${COMMAND}Enter ${verb.toLowerCase()}s. Esc leaves the text.`,
      ),
      h(
        "div.problems.scroll",
        { role: "status" },
        warnings(file, save),
        [...lines]
          .slice(0, MOST_MARKS)
          .map(([line, text]) => h("button.row.bad", { onclick: () => focusCode(line) }, `Line ${line}: ${text}`)),
      ),
    );
  return panel("editor", { Editor: body }, [
    h(
      "select.quiet",
      { "aria-label": "File", title: file.name, value: file.name, onchange: ({ target }) => chooseFile(target.value) },
      [...new Set([...files, file.name])]
        .toSorted()
        .map((name) => h("option", { key: name, value: name }, name.split(/[/\\]/).slice(-2).join("/"))),
    ),
    h(
      "button.primary.rerun",
      { title: `Save and ${verb.toLowerCase()} (${COMMAND}Enter)`, onclick: singly(run) },
      verb,
    ),
    h(
      "button.quiet",
      { title: "Download this text", disabled: !file.stored, onclick: () => download(file) },
      "Download",
    ),
    h("span.tools", {}, tools),
  ]);
}

/** @param {OpenFile} file */
function status({ unsaved, stored }) {
  if (!stored) return "";
  if (unsaved) return "Not saved.";
  return stored.scratch ? "In no file: download it to keep it." : "Saved.";
}

/** @param {OpenFile} file @param {() => unknown} save */
function warnings(file, save) {
  const gone = file.stored?.version === "";
  const overrule = () => {
    file.overrule();
    void save();
    focusCode();
  };
  const giveWay = () => {
    file.takeStored();
    focusCode();
  };
  return [
    file.stored && file.error && h("p.bad", {}, file.error),
    file.unkept && h("p.bad", {}, "This browser will not keep unsaved text. Save before you leave the page."),
    file.conflict &&
      h(
        "p.conflict",
        {},
        h("b.bad", {}, `The file was ${gone ? "removed" : "changed"} outside this page, so your text is not saved.`),
        h("button.mine", { onclick: overrule }, gone ? "Save mine again" : "Replace it with mine"),
        !gone && h("button.theirs", { onclick: giveWay }, "Load it (undo brings mine back)"),
      ),
  ];
}

/** @param {OpenFile} file */
function download({ name, draft }) {
  offerDownload(baseName(name), new Blob([draft.text]));
}
