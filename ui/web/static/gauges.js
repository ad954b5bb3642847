// Gauges, drawn by kind: queues, pipelines of queues, rings, counters and arrays.

import { arraysView } from "./arrays.js";
import { counterBoard, meter, triggers } from "./counters.js";
import { h, range } from "./dom.js";
import { describeRank } from "./fabric.js";
import { ringKey, ringView } from "./ring.js";
import { command, steers } from "./store.js";
import { rankChip } from "./widgets.js";

/** @import { Reading } from "./protocol.js" */
/** @import { Scene } from "./store.js" */

const MOST_CARDS = 16;
const MOST_ENTRIES = 4;
const MOST_PACKETS = 12;

/** The run in which gauges beyond plain queues have been seen. */
let richRun = 0;

/** Plain queues, which every MPI program has, get a tab of their own. @param {Reading} gauge */
function isPlain({ kind, group }) {
  return kind === "queue" && !group;
}

/** Whether the run has shown more than plain queues. @param {Scene} scene */
export function hasOwnGauges({ run, state }) {
  if (!state.view.gauges.every(isPlain)) richRun = run.id;
  return richRun === run.id;
}

/** @param {Scene} scene */
export function queuesView(scene) {
  const queues = scene.state.view.gauges.filter(isPlain);
  return queues.length === 0 ? h("p.empty", {}, "No queue has been used yet.") : h("div.scroll.gauges", { tabindex: 0 }, rankCards(scene, queues));
}

/** @param {Scene} scene */
export function gaugesView(scene) {
  const own = scene.state.view.gauges.filter((gauge) => !isPlain(gauge));
  if (own.length === 0) return h("p.empty", {}, "Rings, counters, pipelines and arrays appear here as the run uses them.");
  const others = own.filter((gauge) => gauge.kind !== "array");
  const onlyCounters = others.length > 0 && others.every((gauge) => gauge.kind === "counter");
  return h("div.scroll.gauges", { tabindex: 0 },
    ringKey(others), arraysView(scene, own.filter((gauge) => gauge.kind === "array")),
    onlyCounters ? counterBoard(scene, others) : rankCards(scene, others));
}

/** @param {Scene} scene @param {Reading[]} gauges */
function rankCards(scene, gauges) {
  const byRank = Map.groupBy(gauges, (gauge) => gauge.rank);
  const ranks = [...byRank.keys()].filter((rank) => byRank.size <= MOST_CARDS || Math.abs(rank - scene.state.view.selected) <= MOST_CARDS / 2);
  const shape = gauges.some((gauge) => gauge.group && gauge.kind === "queue") ? "wide" : gauges.some((gauge) => gauge.kind === "ring") ? "roomy" : "";
  return h("div.cards", { class: shape }, ranks.map((rank) => rankCard(scene, rank, byRank.get(rank) ?? [])));
}

/** @param {Scene} scene @param {number} rank @param {Reading[]} gauges */
function rankCard({ state: { view } }, rank, gauges) {
  const own = view.ranks[rank];
  const stages = Map.groupBy(gauges.filter((gauge) => gauge.group && gauge.kind === "queue"), (gauge) => gauge.group);
  /** @param {Reading} gauge */
  const marks = (gauge) => ({ class: gauge.changed === view.step ? "changed" : "", "data-gauge": gauge.name });
  /** @param {string} kind @param {(gauge: Reading) => import("./dom.js").Content} draw */
  const all = (kind, draw) => gauges.filter((gauge) => gauge.kind === kind && !(kind === "queue" && gauge.group))
    .map((gauge) => h(`div.gauge.${kind}`, marks(gauge), draw(gauge)));
  const rings = all("ring", ringView);
  return h("div.rank-card", { key: rank, class: rank === view.selected ? "selected" : "", "data-reveal": rank === view.selected && String(rank) },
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

/** @param {Reading} gauge */
function counterView(gauge) {
  return [caption(gauge), meter(gauge), ...triggers([gauge], false)];
}
