// Gauges, drawn by kind: queues, pipelines of queues, rings, counters and arrays.

import { arraysView } from "./arrays.js";
import { h, range } from "./dom.js";
import { describeRank } from "./fabric.js";
import { ringKey, ringView } from "./ring.js";
import { command, steers } from "./store.js";
import { rankChip } from "./widgets.js";

/** @import { Reading } from "./protocol.js" */
/** @import { Scene } from "./store.js" */

const MOST_CARDS = 16;
const MOST_ENTRIES = 4;
const MOST_PIPS = 24;
const MOST_PACKETS = 12;

/** The run in which gauges beyond plain queues have been seen. */
let richRun = 0;

/** Whether the run has shown more than the queues that every MPI program has. @param {Scene} scene */
export function hasOwnGauges({ run, state }) {
  if (state.view.gauges.some((gauge) => gauge.kind !== "queue" || gauge.group)) richRun = run.id;
  return richRun === run.id;
}

/** @param {Scene} scene */
export function gaugesView(scene) {
  const { view } = scene.state;
  if (view.gauges.length === 0) return h("p.empty", {}, "No gauge has changed yet. Queues, rings, counters and arrays appear here as the run uses them.");
  const arrays = view.gauges.filter((gauge) => gauge.kind === "array");
  const plain = (/** @type {Reading} */ gauge) => gauge.kind === "queue" && !gauge.group;
  const others = view.gauges.filter((gauge) => gauge.kind !== "array" && !(hasOwnGauges(scene) && plain(gauge) && gauge.cells.length === 0));
  const byRank = Map.groupBy(others, (gauge) => gauge.rank);
  const ranks = [...byRank.keys()].filter((rank) => byRank.size <= MOST_CARDS || Math.abs(rank - view.selected) <= MOST_CARDS / 2);
  const shape = others.some((gauge) => gauge.group && gauge.kind === "queue") ? "wide" : others.some((gauge) => gauge.kind === "ring") ? "roomy" : "";
  return h("div.scroll.gauges", { tabindex: 0 },
    ringKey(others), arraysView(scene, arrays),
    h("div.cards", { class: shape }, ranks.map((rank) => rankCard(scene, rank, byRank.get(rank) ?? [], arrays.length === 0))));
}

/** @param {Scene} scene @param {number} rank @param {Reading[]} gauges @param {boolean} mayScroll */
function rankCard({ state: { view } }, rank, gauges, mayScroll) {
  const own = view.ranks[rank];
  const stages = Map.groupBy(gauges.filter((gauge) => gauge.group && gauge.kind === "queue"), (gauge) => gauge.group);
  /** @param {Reading} gauge */
  const marks = (gauge) => ({ class: gauge.changed === view.step ? "changed" : "", "data-gauge": gauge.name });
  /** @param {string} kind @param {(gauge: Reading) => import("./dom.js").Content} draw */
  const all = (kind, draw) => gauges.filter((gauge) => gauge.kind === kind && !(kind === "queue" && gauge.group))
    .map((gauge) => h(`div.gauge.${kind}`, marks(gauge), draw(gauge)));
  const rings = all("ring", ringView);
  return h("div.rank-card", { key: rank, class: rank === view.selected ? "selected" : "", "data-reveal": mayScroll && rank === view.selected && String(rank) },
    h("button.who", { disabled: !steers(), title: describeRank(rank, own), onclick: () => void command(`rank ${rank}`) },
      rankChip(rank, own.state), h("span", {}, own.waits ? `waits ${own.waits}` : own.busy ? `CPU: ${own.busy}` : own.state)),
    [...stages.values()].map((group) => h("div.pipeline", {}, group.map((gauge) => h("div.gauge.stage-box", marks(gauge), stageView(gauge))))),
    rings.length > 0 && h("div.rings", {}, rings),
    all("counter", counterView), all("queue", queueView));
}

/** @param {Reading} gauge */
function caption({ name, value, capacity }) {
  return h("div.caption", {}, h("span", { title: name }, name), h("b", {}, value, capacity > 0 && h("small", {}, `/${capacity}`)));
}

/** @param {Reading} gauge @param {number} shown */
function leftOut({ cells, more = 0 }, shown) {
  const count = Math.max(cells.length - shown, 0) + more;
  return count > 0 && h("small", {}, `+${count}`);
}

/** @param {Reading} gauge */
function queueView(gauge) {
  return [caption(gauge), h("div.entries", {},
    gauge.cells.slice(0, MOST_ENTRIES).map(({ label, state }) => h("span.entry", { title: label }, label, state && h("small", {}, ` ${state}`))),
    leftOut(gauge, MOST_ENTRIES))];
}

/** One stage of a pipeline, with a place for each packet that it can hold. @param {Reading} gauge */
function stageView(gauge) {
  const places = Math.min(Math.max(gauge.capacity, gauge.cells.length), MOST_PACKETS);
  return [
    h("div.tray", {}, range(places).map((place) => h("i", { class: gauge.cells[place] ? "full" : "", title: gauge.cells[place]?.label })), leftOut(gauge, MOST_PACKETS)),
    h("span", {}, gauge.name),
  ];
}

/** A count on its way to the thresholds that wait for it. @param {Reading} gauge */
function counterView(gauge) {
  const thresholds = gauge.cells.map((cell) => cell.threshold ?? 0);
  const top = Math.max(gauge.capacity, gauge.value, ...thresholds, 1);
  const meter = top <= MOST_PIPS
    ? range(top).map((pip) => h("i.pip", { class: `${pip < gauge.value ? "full" : ""} ${thresholds.includes(pip + 1) ? "threshold" : ""}` }))
    : [h("i.level", { style: `width:${(100 * Math.max(gauge.value, 0)) / top}%` }), [...new Set(thresholds)].map((at) => h("i.notch", { style: `left:${(100 * at) / top}%` }))].flat();
  return [
    caption(gauge), h("div.meter", { class: top > MOST_PIPS ? "smooth" : "" }, meter),
    ...gauge.cells.slice(0, MOST_ENTRIES).map(({ threshold = 0, label, state }) =>
      h("div.trigger", { class: gauge.value >= threshold ? "due" : "", title: [label, state].filter(Boolean).join(": ") }, h("b", {}, `≥${threshold}`), h("span", {}, label))),
    leftOut(gauge, MOST_ENTRIES),
  ];
}
