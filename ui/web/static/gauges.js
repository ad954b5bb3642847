// Gauges, drawn by kind: queues, pipelines of queues, rings, counters, and the pictures of the data.

import { arraysView } from "lab/arrays.js";
import { butterflyView } from "lab/butterfly.js";
import { counterBoard, meter, triggers } from "lab/counters.js";
import { h, range } from "lab/dom.js";
import { describeRank } from "lab/fabric.js";
import { rankingView } from "lab/ranking.js";
import { ringKey, ringView } from "lab/ring.js";
import { command, steers } from "lab/store.js";
import { paintStrips } from "lab/strips.js";
import { vectorsView } from "lab/vectors.js";
import { rankChip } from "lab/widgets.js";

/** @import { Content } from "lab/dom.js" */
/** @import { GaugeInfo, Reading } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

/** With more ranks, a View has the gauges of the selected one alone. */
const EVERY_RANK_GAUGES = 64;
const FEW_CARDS = 4;
const MOST_CARDS = 16;
const MOST_ENTRIES = 4;
const MOST_PACKETS = 12;
const MOST_NAMED = 2;

/** @type {Record<string, (scene: Scene, gauges: Reading[]) => Content>} */
const TABS = {
  Gauges: (scene, gauges) =>
    gauges.every(({ kind }) => kind === "counter") && !isPerLink(gauges) && scene.run.ranks <= EVERY_RANK_GAUGES
      ? counterBoard(scene, gauges)
      : [ringKey(gauges), rankCards(scene, gauges)],
  Choice: rankingView,
  Butterfly: butterflyView,
  Arrays: (scene, gauges) => (gauges[0].kind === "vector" ? vectorsView : arraysView)(scene, gauges),
  Queues: rankCards,
};

/**
 * Whether each rank has names of its own, as for the switches' buffers. In a table, nearly every cell would be empty.
 * @param {Reading[]} gauges
 */
function isPerLink(gauges) {
  const names = new Set(gauges.map(({ name }) => name));
  return names.size === gauges.length && new Set(gauges.map(({ rank }) => rank)).size > FEW_CARDS;
}

/** @type {Record<string, string>} */
const PICTURES = { array: "Arrays", vector: "Arrays", butterfly: "Butterfly", plot: "Butterfly", ranking: "Choice" };

/**
 * Plain queues, which every MPI program has, and pictures, which need the width, are kept apart.
 * @param {GaugeInfo} gauge
 * @returns {string}
 */
function tabOf({ kind, group }) {
  return PICTURES[kind] ?? (kind === "queue" && !group ? "Queues" : "Gauges");
}

/**
 * The View's gauges, and in their places those still to be used, as empty. A counter may not start at zero, so it waits.
 * @param {Scene} scene
 */
function withUnused({ run, state: { view } }) {
  const planned = run.gauges.filter(({ name }) => name);
  if (planned.length === 0) return view.gauges;
  const idOf = (/** @type {GaugeInfo} */ { rank, name }) => `${rank} ${name}`;
  const all = new Map(
    planned.map((info) => [
      idOf(info),
      { ...info, value: 0, head: 0, tail: 0, changed: -1, cells: /** @type {Reading["cells"]} */ ([]) },
    ]),
  );
  for (const gauge of view.gauges) {
    // Two gauges of a rank may share a name.
    all.set((all.get(idOf(gauge))?.changed ?? -1) < 0 ? idOf(gauge) : `${idOf(gauge)} ${all.size}`, gauge);
  }
  return [...all.values()].filter(({ kind, changed }) => kind !== "counter" || changed >= 0);
}

/** A tab for each sort of gauge that the run has. @param {Scene} scene */
export function gaugeTabs(scene) {
  const present = Map.groupBy(withUnused(scene), tabOf);
  const names = Object.keys(TABS).filter(
    (name) => present.has(name) || scene.run.gauges.some((gauge) => tabOf(gauge) === name),
  );
  return Object.fromEntries(
    names.map((name) => [
      name,
      () => {
        const gauges = present.get(name);
        return gauges
          ? h("div.scroll.gauges", { tabindex: 0, onscroll: paintStrips }, TABS[name](scene, gauges))
          : h("p.empty", {}, `${name} appear here once the run uses them. Press space to play.`);
      },
    ]),
  );
}

/** @param {Scene} scene @param {Reading[]} gauges */
function rankCards(scene, gauges) {
  const byRank = Map.groupBy(gauges, (gauge) => gauge.rank);
  if (byRank.size > 2 && gauges.some(({ kind, group }) => kind === "ring" || (kind === "queue" && group))) {
    return pairCards(scene, byRank);
  }
  if (isPerLink(gauges)) {
    const rank = shownRank(scene, byRank);
    return [h("div.cards.wide", {}, rankCard(scene, rank, byRank.get(rank) ?? [])), rankMenu(scene, byRank)];
  }
  const ranks = [...byRank.keys()].filter(
    (rank) => byRank.size <= MOST_CARDS || Math.abs(rank - scene.state.view.selected) <= MOST_CARDS / 2,
  );
  const shape = gauges.some((gauge) => gauge.group && gauge.kind === "queue")
    ? "wide"
    : ranks.length <= FEW_CARDS || gauges.some((gauge) => gauge.kind === "ring")
      ? "roomy"
      : "";
  return h(
    "div.cards",
    { class: shape },
    ranks.map((rank) => rankCard(scene, rank, byRank.get(rank) ?? [])),
  );
}

/** The rank that a gauge is about, such as a ring's other end; NaN if there is none. @param {Reading} gauge */
function peerOf({ name }) {
  return Number(/\brank (\d+)/.exec(name)?.[1]);
}

/**
 * Rings and pipelines need room, so it goes to the selected rank and the one that it dealt with last.
 * @param {Scene} scene
 * @param {Map<number, Reading[]>} byRank
 */
function pairCards(scene, byRank) {
  const ranks = [...byRank.keys()].toSorted((a, b) => a - b);
  const rank = shownRank(scene, byRank);
  const peer =
    (byRank.get(rank) ?? [])
      .toSorted((a, b) => b.changed - a.changed)
      .map(peerOf)
      .find((other) => other !== rank && byRank.has(other)) ?? ranks[(ranks.indexOf(rank) + 1) % ranks.length];
  const stages = byRank.get(rank)?.some(({ group, kind }) => group && kind === "queue");
  return [
    h(
      "div.cards",
      { class: stages ? "wide" : "pair" },
      rankCard(scene, rank, byRank.get(rank) ?? [], peer),
      rankCard(scene, peer, byRank.get(peer) ?? [], rank),
    ),
    rankMenu(scene, byRank),
  ];
}

/** The selected rank, or if that has no gauges, the first that has. @param {Scene} scene @param {Map<number, Reading[]>} byRank */
function shownRank({ state: { view } }, byRank) {
  return byRank.has(view.selected) ? view.selected : Math.min(...byRank.keys());
}

/** @param {Scene} scene @param {Map<number, Reading[]>} byRank */
function rankMenu({ state: { view } }, byRank) {
  return h(
    "div.others",
    {},
    "Show",
    [...byRank.keys()]
      .toSorted((a, b) => a - b)
      .map((rank) =>
        h(
          "button.who",
          { disabled: !steers(), onclick: () => void command(`rank ${rank}`) },
          rankChip(rank, view.ranks[rank].state),
        ),
      ),
  );
}

/** @param {Scene} scene @param {number} rank @param {Reading[]} gauges @param {number} [peer] whose rings are large */
function rankCard({ state: { view } }, rank, gauges, peer) {
  const own = view.ranks[rank];
  const stages = Map.groupBy(
    gauges.filter((gauge) => gauge.group && gauge.kind === "queue"),
    (gauge) => gauge.group,
  );
  /** @param {Reading} gauge */
  const marks = (gauge) => ({ class: gauge.changed === view.step ? "changed" : "", "data-gauge": gauge.name });
  /** @param {string} kind @param {(gauge: Reading) => Content} draw */
  const all = (kind, draw, among = gauges) =>
    among
      .filter((gauge) => gauge.kind === kind && !(kind === "queue" && gauge.group))
      .map((gauge) => h(`div.gauge.${kind}`, marks(gauge), draw(gauge)));
  const near = gauges.filter((gauge) => peer === undefined || peerOf(gauge) === peer);
  const rings = all("ring", ringView, near);
  const lesser = all(
    "ring",
    ringView,
    gauges.filter((gauge) => !near.includes(gauge)),
  );
  return h(
    "div.rank-card",
    {
      key: rank,
      class: rank === view.selected ? "selected" : "",
      "data-reveal": rank === view.selected && String(rank),
    },
    h(
      "button.who",
      { disabled: !steers(), title: describeRank(rank, own), onclick: () => void command(`rank ${rank}`) },
      rankChip(rank, own.state),
      h("span", {}, own.waits ? `waits ${own.waits}` : own.busy ? `CPU: ${own.busy}` : own.state),
    ),
    [...stages.values()].map((group) =>
      h(
        "div.pipeline",
        {},
        group.map((gauge) => h("div.gauge.stage-box", marks(gauge), stageView(gauge))),
      ),
    ),
    rings.length > 0 && h("div.rings", {}, rings),
    lesser.length > 0 && h("div.rings", { class: rings.length > 0 ? "lesser" : "" }, lesser),
    all("counter", counterView),
    all("queue", queueView),
  );
}

/** @param {Reading} gauge */
function caption({ name, value, capacity }) {
  return h(
    "div.caption",
    {},
    h("span", { title: name }, name),
    h("b", {}, value, capacity > 0 && h("small", {}, `/${capacity}`)),
  );
}

/** @param {Reading} gauge @param {number} shown */
function leftOut({ cells, more = 0 }, shown) {
  const count = Math.max(cells.length - shown, 0) + more;
  return count > 0 && h("small", {}, `+${count}`);
}

/** @param {Reading} gauge */
function queueView(gauge) {
  return [
    caption(gauge),
    h(
      "div.entries",
      {},
      gauge.cells
        .slice(0, MOST_ENTRIES)
        .map(({ label, state }) => h("span.entry", { title: label }, label, state && h("small", {}, ` ${state}`))),
      leftOut(gauge, MOST_ENTRIES),
    ),
  ];
}

/** One stage of a pipeline, with a place for each packet that it can hold. @param {Reading} gauge */
function stageView(gauge) {
  const places = Math.min(Math.max(gauge.capacity, gauge.cells.length), MOST_PACKETS);
  return [
    h(
      "div.tray",
      { class: places <= MOST_NAMED ? "named" : "", style: `--across:${Math.ceil(Math.sqrt(places)) || 1}` },
      range(places).map((place) => {
        const label = gauge.cells[place]?.label;
        return h("i", { class: gauge.cells[place] ? "full" : "", title: label }, places <= MOST_NAMED && label);
      }),
      places === 0 && h("small", {}, "empty"),
      leftOut(gauge, MOST_PACKETS),
    ),
    h("span", {}, gauge.name, " ", h("b", {}, gauge.value, gauge.capacity > 0 && `/${gauge.capacity}`)),
  ];
}

/** @param {Reading} gauge */
function counterView(gauge) {
  return [caption(gauge), meter(gauge), ...triggers([gauge], false)];
}
