// A lesson's card, and the panels that its stops bring forward.

import { h } from "lab/dom.js";
import { Picture } from "lab/plot.js";
import { act, controls, navigate, store, update } from "lab/store.js";
import { fitTime } from "lab/timeline.js";
import { prose, singly } from "lab/widgets.js";

/** @import { Request, Stop } from "lab/protocol.js" */

/** @type {Record<string, [string, string?]>} The panel, and its tab, for each that a stop can name. */
const PLACES = {
  timeline: ["timeline"],
  fabric: ["fabric"],
  source: ["text", "Source"],
  events: ["text", "Events"],
  gauges: ["mechanism", "Gauges"],
  arrays: ["mechanism", "Arrays"],
  butterfly: ["mechanism", "Butterfly"],
  choice: ["mechanism", "Choice"],
  queues: ["mechanism", "Queues"],
  rounds: ["mechanism", "Rounds"],
};

/** @type {{visit: number, picture?: Picture}} The arrival that the page has been arranged for. */
let arranged = { visit: 0 };

/** The lesson's stop, on the pages that show one. */
export function presentStop() {
  return ["run", "compare"].includes(store.page) ? store.scene?.stop : undefined;
}

/** The name of the panel that the stop is about. */
export function featuredPanel() {
  return PLACES[presentStop()?.panel ?? ""]?.[0];
}

/** Turns to a stop's page and tab, once for each arrival. */
export function arrange() {
  const stop = store.scene?.stop;
  if (!stop || stop.visit === arranged.visit) return;
  arranged = { visit: stop.visit, picture: stop.plot && new Picture(stop.plot) };
  const [panel, tab] = PLACES[stop.panel] ?? [];
  Object.assign(store, { tabs: panel && tab ? { [panel]: tab } : {}, enlarged: "" });
  if (presentStop()) store.page = pageOf(stop);
  fitTime();
}

/** @param {Stop} stop */
function pageOf({ panel }) {
  return panel === "compare" ? "compare" : "run";
}

/** Opens a lesson or moves in it, as one entry of the browser's history. @param {Partial<Request>} request */
export async function learn(request) {
  await navigate(
    () => act({ ask: "learn", ...request }),
    () => (store.scene?.stop ? { page: pageOf(store.scene.stop), dialog: "" } : {}),
  );
}

/** Goes on to the next stop, the next lesson, or after the last to the gallery. */
export function goOn() {
  const stop = presentStop();
  if (stop?.stop === stop?.lesson.stops.length && !stop?.following) update({ page: "gallery" });
  else void learn({ line: "next" });
}

/** @param {number} choice from 1 */
export function choose(choice) {
  if (presentStop()?.choices?.[choice - 1]) void learn({ line: `choose ${choice}` });
}

/** A stop's chart stands in for the run, until the student leaves the stop. */
export function stopChart() {
  const stop = presentStop();
  return stop && !stop.away && store.page === "run" && arranged.picture?.view();
}

/** @param {Stop} stop */
export function lessonCard(stop) {
  const { lesson, choices } = stop;
  const disabled = !controls();
  const last = stop.stop === lesson.stops.length;
  /** @param {string} line */
  const move = (line) => singly(() => learn({ line }));
  const onward = last ? (stop.following ? `Next: ${stop.following}` : "Gallery") : choices ? "Skip" : "Next";
  return h(
    "aside.lesson.card",
    { "aria-label": "Lesson", "data-stop": `${lesson.name} ${stop.stop}` },
    h(
      "header",
      {},
      h("h3", {}, lesson.title),
      h("button.quiet", { "aria-label": "Close the lesson", disabled, onclick: move("close") }, "×"),
    ),
    h(
      "nav.stops",
      {},
      lesson.stops.map((title, index) =>
        h(
          "button",
          { title, disabled, "aria-current": index + 1 === stop.stop, onclick: move(`stop ${index + 1}`) },
          index + 1,
        ),
      ),
    ),
    h(
      "div.told.scroll",
      { key: stop.visit, "aria-live": "polite" },
      stop.verdict && h("p.outcome", { class: stop.mistaken ? "mistaken" : "" }, stop.verdict),
      h("h2", {}, stop.title),
      prose(stop.text_prose),
      choices &&
        h(
          "div.question",
          {},
          prose(stop.question_prose),
          choices.map((choice, index) =>
            h(
              "button.choice",
              { disabled, "aria-pressed": stop.chosen === index + 1, onclick: singly(() => choose(index + 1)) },
              h("kbd", {}, index + 1),
              choice,
            ),
          ),
        ),
      last && lesson.reference && h("p.note.reference", {}, lesson.reference),
    ),
    h(
      "footer",
      {},
      (stop.away || store.page !== pageOf(stop)) &&
        h("button.return", { title: "m", disabled, onclick: move("return") }, "Return to this stop"),
      h(
        "button.previous",
        { title: "Backspace", disabled: disabled || stop.stop === 1, onclick: move("previous") },
        "Back",
      ),
      h("button.onward", { class: choices ? "" : "primary", title: "Enter", disabled, onclick: singly(goOn) }, onward),
    ),
  );
}
