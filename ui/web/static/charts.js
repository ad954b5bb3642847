// Sweep and LogP charts. Go draws them, and a click on a point opens that run.

import { h } from "lab/dom.js";
import { menu, textBox } from "lab/form.js";
import { Picture } from "lab/plot.js";
import { act, redraw, store } from "lab/store.js";
import { field } from "lab/widgets.js";

/** @import { Run } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

/** The most ranks at which the page draws its first chart unasked. */
const QUICK_RANKS = 32;

/**
 * @typedef {object} Chart What to draw: a sweep if it has programs, and otherwise a LogP signature.
 * @property {string} address of the run that it starts from
 * @property {string[]} programs
 * @property {string[]} vary
 * @property {string[]} machines
 * @property {string} layer
 */

const LISTS = /** @type {const} */ (["programs", "vary", "machines"]);

const fields = { programs: "", vary: "", also: "", machine: "", beside: "", layer: "" };
/** @type {Chart | undefined} The one that is shown, or on its way. */
let wanted;
/** @type {Picture | undefined} */
let shown;
let kind = "sweep";
let running = 0;

/** @param {Chart} chart */
async function draw(chart) {
  wanted = chart;
  shown = undefined;
  running++;
  redraw();
  const { plot } = await act(
    chart.programs.length > 0
      ? { ...chart, ask: "sweep", address: baseOf(chart) }
      : { ...chart, ask: "measure", address: machineOf(chart) },
  );
  running--;
  if (plot && wanted === chart) shown = new Picture(plot);
  redraw();
}

/** The URL's fields for the chart. @param {Run} run @returns {string[][]} */
export function chartFields(run) {
  const chart = wanted;
  if (!chart) return [];
  return [
    ["chart", chart.programs.length > 0 ? "sweep" : "measure"],
    ...(chart.address === run.address ? [] : [["of", chart.address]]),
    ...LISTS.flatMap((list) => chart[list].map((item) => [list, item])),
    ...(chart.layer ? [["layer", chart.layer]] : []),
  ];
}

/** Shows the chart that a URL names, if any, and fills the form in. @param {string} hash */
export function showChart(hash) {
  const url = new URLSearchParams(hash);
  if (!url.has("chart")) return;
  const [programs, vary, machines] = LISTS.map((list) => url.getAll(list));
  // The run's own fields come first in a URL.
  const address = url.get("of") ?? hash.split("&page=")[0];
  const chart = { address, programs, vary, machines, layer: url.get("layer") ?? "" };
  kind = programs.length > 0 ? "sweep" : "measure";
  if (kind === "sweep")
    Object.assign(fields, { programs: programs.join(" "), vary: vary[0] ?? "", also: vary[1] ?? "" });
  else Object.assign(fields, { machine: machines[0] ?? "", beside: machines[1] ?? "", layer: chart.layer });
  if (!shown || JSON.stringify(chart) !== JSON.stringify(wanted)) void draw(chart);
}

/** The chart that the form asks for. @param {Run} run @returns {Chart} */
function asked(run) {
  const chart = { address: run.address, programs: [], vary: [], machines: [], layer: "" };
  if (kind === "sweep") {
    const usual = suggestion(run);
    const programs = fields.programs.split(/[\s,]+/).filter(Boolean);
    const vary = [fields.vary || usual.vary, fields.also].filter(Boolean);
    return { ...chart, programs: programs.length > 0 ? programs : [usual.programs], vary };
  }
  const own = new URLSearchParams(run.address).get("machine") ?? run.machine;
  const machines = [fields.machine || (fields.beside && own), fields.beside].filter(Boolean);
  return { ...chart, address: fields.machine ? "" : run.address, machines, layer: fields.layer };
}

/** What is worth sweeping from a run: its rivals, by size where it has one. @param {Run} run */
function suggestion({ address, params }) {
  const program = new URLSearchParams(address).get("program") ?? "";
  const [family, algorithm] = program.split("/");
  const builtIn = store.welcome?.catalog?.programs.some(({ name }) => name === program);
  return {
    programs: builtIn && algorithm ? `${family}/*` : program,
    vary: params.some((param) => param.startsWith("size=")) ? "size=8..256KiB" : "latency=250ns..16us",
  };
}

/** @param {Scene} scene */
export function chartsPage({ run }) {
  const usual = suggestion(run);
  /** @param {keyof typeof fields} name */
  const change = (name) => (/** @type {string} */ value) => {
    fields[name] = value.trim();
    redraw();
  };
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    void draw(asked(run));
  };
  if (!wanted && store.navigating === 0 && usual.programs.endsWith("/*") && run.ranks <= QUICK_RANKS)
    void draw(asked(run));
  const machines = store.welcome?.catalog?.machines.map(({ name }) => name) ?? [];
  /** @param {string} name @param {string} title */
  const tab = (name, title) =>
    h(
      "button.tab",
      { type: "button", "aria-pressed": kind === name, "data-tab": name, onclick: () => chooseKind(name) },
      title,
    );
  return [
    h(
      "form.card.stack.scroll.chart-form",
      { onsubmit },
      h("div", {}, tab("sweep", "Sweep"), tab("measure", "LogP")),
      kind === "sweep"
        ? h(
            "div.stack",
            { key: kind },
            field("programs", textBox(fields.programs, usual.programs, change("programs"))),
            field("vary", textBox(fields.vary, usual.vary, change("vary"))),
            field("and vary", textBox(fields.also, "as in topology=ring,torus", change("also"))),
            h(
              "p.note",
              {},
              "Vary ranks, machine, topology, a parameter or a machine's figure. A..B doubles from A to B. All else is as in the open run.",
            ),
          )
        : h(
            "div.stack",
            { key: kind },
            field("machine", menu(fields.machine, machines, change("machine"), `the open run's (${run.machine})`)),
            field("beside", menu(fields.beside, machines, change("beside"), "no other")),
            field("layer", menu(fields.layer, ["mpi", "fm", "rdma"], change("layer"), "the machine's own")),
            h(
              "p.note",
              {},
              "Times bursts of small requests, and reads the overheads, the gap and the latency off the curves.",
            ),
          ),
      h(
        "div.actions",
        {},
        running > 0 && h("button", { type: "button", onclick: () => void act({ ask: "stop" }) }, "Stop"),
        h("button.primary", {}, running > 0 ? "Running…" : "Draw the chart"),
      ),
    ),
    h(
      "section.card.scroll.chart",
      {},
      shown ? shown.view() : h("p.empty", {}, "Each point of a chart is a whole run, which a click opens."),
    ),
  ];
}

/** @param {string} name */
function chooseKind(name) {
  kind = name;
  redraw();
}

/**
 * The address that a sweep starts from. A mixed workload takes the place of size, so it gives way to a sweep of size.
 * @param {Chart} chart
 */
function baseOf({ address, vary }) {
  if (!vary.some((axis) => axis.startsWith("size="))) return address;
  return new URLSearchParams(
    [...new URLSearchParams(address)].filter(([name, value]) => name !== "p" || !value.startsWith("sizes=")),
  ).toString();
}

/** The address of the machine alone. @param {Chart} chart */
function machineOf({ address }) {
  return new URLSearchParams(
    [...new URLSearchParams(address)].filter(([name]) => ["machine", "loggp", "set"].includes(name)),
  ).toString();
}
