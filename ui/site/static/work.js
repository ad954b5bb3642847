// The dialogs of a site: links that carry a program, and the student's work as a file.

import { fileNamed, mayHaveDraft, saveAll } from "lab/documents.js";
import { h } from "lab/dom.js";
import { fromBase64, offerDownload } from "lab/files.js";
import { restart } from "lab/site/engine.js";
import { act, notify, query, store } from "lab/store.js";
import { copyable, field } from "lab/widgets.js";

/** @import { Answer, Request } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

/** As much as lab course grade reads. */
const MAX_ZIP_MIB = 128;

/** The name that the labs were handed out for, or nothing until the engine has said. */
export function student() {
  const answer = query("student", { ask: "student" });
  return answer && (answer.said ?? "");
}

/** Saves all that is typed, also before a reload, and returns the files that could not be saved. */
async function saveDrafts() {
  const names = (await store.ask({ ask: "editable" })).editable?.files ?? [];
  for (const name of names.filter(mayHaveDraft)) await fileNamed(name).read();
  await saveAll(names);
  return names.filter((name) => fileNamed(name).unsaved);
}

export async function downloadWork() {
  const unsaved = await saveDrafts();
  const { archive } = /** @type {Answer & {archive?: string}} */ (await act({ ask: "download" }));
  if (!archive) return;
  offerDownload(`${student() || "my-course"}.zip`, new Blob([fromBase64(archive)], { type: "application/zip" }));
  if (unsaved.length > 0)
    notify(`The download lacks what you last typed in ${unsaved.join(", ")}. Save that first.`, true);
}

/** @param {Blob} file @returns {Promise<string>} */
function toBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Makes a change after which the labs must be handed out again. @param {Partial<Request>} request */
async function changeCourse(request) {
  await saveDrafts();
  const { error, said } = await act(request);
  if (error) return;
  store.page = "course";
  restart();
  setTimeout(() => notify(said));
}

/** @param {{target: HTMLInputElement}} event */
async function upload({ target }) {
  const file = target.files?.[0];
  if (!file) return;
  try {
    if (file.size > MAX_ZIP_MIB << 20) throw new Error(`it is larger than the limit of ${MAX_ZIP_MIB} MiB`);
    const request = { ask: "upload", archive: await toBase64(file) };
    await changeCourse(request);
  } catch (error) {
    notify(`${file.name} was not read: ${error instanceof Error ? error.message : error}`, true);
  }
  target.value = ""; // so that choosing the same file again counts
}

/** @param {SubmitEvent & {target: HTMLFormElement}} event */
function rename(event) {
  event.preventDefault();
  void changeCourse({ ask: "rename", line: String(new FormData(event.target).get("student")).trim() });
}

/** @param {boolean} variants whether the labs differ by the student's name */
export function workView(variants) {
  return h(
    "div.stack",
    {},
    h("p", {}, "What you save is kept in this browser only, and a browser may clear it. Download it now and then."),
    h("button.primary.download", { onclick: () => void downloadWork() }, "Download my work"),
    h("p.note", {}, "That is a zip of a course directory, which is what you hand in."),
    field("Upload a download, to go on with it here", h("input", { type: "file", accept: ".zip", onchange: upload })),
    h("p.note", {}, "Any work that it replaces goes into a folder of backups."),
    h(
      "form.stack",
      { onsubmit: rename },
      field("Your name, as your course knows it", h("input", { name: "student", value: student() })),
      variants && h("p.note", {}, "Some labs differ from student to student, so set this before you start."),
      h("button", {}, "Set my name"),
    ),
  );
}

/** @param {Scene} scene */
export function shareView({ run, state }) {
  const { said, error } = query("share", { ask: "share" }) ?? {};
  if (!said) return h("p", { class: error && "bad" }, error);
  const cursor = `step=${state.view.step}&rank=${state.view.selected}`;
  const inLesson = new URLSearchParams(location.hash.slice(1)).has("lesson");
  const link = inLesson ? location.href : new URL(`#${said}&${cursor}`, location.href).href;
  return h(
    "div.stack",
    {},
    copyable("A link to this run, at this step", link),
    link.includes("&files=") &&
      h(
        "p.note",
        {},
        "It holds your files as they were last saved. Whoever opens it gets a copy beside their own work.",
      ),
    copyable("The same run, where lab is installed", run.command),
  );
}
