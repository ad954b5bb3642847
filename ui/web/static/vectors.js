// A collective's buffers: a row for each rank, with blocks by their first owner and sums by who is in them.

import { h } from "lab/dom.js";
import { stretches, strip, stripCanvas } from "lab/strips.js";
import { rankChip } from "lab/widgets.js";

/** @import { Cell, Reading } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

/** The least share of the longest buffer's width that another gets. */
const NARROWEST = 0.2;
const FEW_LAYERS = 4;

/** Writes runs briefly: "0–3,6". @param {number[]} ranks */
function listed(ranks) {
  return stretches(ranks)
    .map(([first, last]) => (first === last ? first : `${first}–${last}`))
    .join();
}

/** @param {Cell} cell @param {number} letters that fit @param {number} all ranks */
function labels({ home, origin, ranks }, letters, all) {
  if (ranks) {
    // A label hides thin layers, unless there is much of them beside it.
    if (all > FEW_LAYERS && ranks.length < all && letters < 14) return [];
    const label = ranks.length === all && all > 1 ? "all" : listed(ranks);
    return label.length < letters ? [label] : [];
  }
  // Going by the longest number, blocks of one width are all labelled alike.
  const digits = String(all - 1).length;
  if (letters < digits) return [];
  return [String(origin < 0 ? home : letters >= 2 * digits + 1.5 ? `${home}→${origin}` : origin)];
}

/** @param {Cell} cell */
function describe({ key, count = 0, home, origin, ranks }) {
  const bytes = `bytes ${key} to ${key + count - 1}`;
  if (ranks) return `${bytes}: the sum over ranks ${listed(ranks)}`;
  return `${bytes}: from rank ${home}${origin >= 0 ? `, for rank ${origin}` : ""}`;
}

/** @param {Reading[]} vectors */
function legend(vectors) {
  const cell = vectors.find(({ cells }) => cells.length > 0)?.cells[0];
  if (cell?.ranks) return "Each rank has a layer, which is filled where its numbers are in the sum.";
  return `Colour is the first owner${cell && cell.origin >= 0 ? ", and the last number is the rank that it is for" : ""}.`;
}

/** @param {Scene} scene @param {Reading[]} vectors */
export function vectorsView({ state: { view } }, vectors) {
  const columns = [...Map.groupBy(vectors, ({ name }) => name)]
    .map(([name, gauges]) => ({ name, gauges, length: Math.max(...gauges.map(({ value }) => value)) }))
    .filter(({ length }) => length > 0);
  const longest = Math.max(...columns.map(({ length }) => length));
  const weights = columns.map(({ length }) => Math.max(length / longest, NARROWEST));
  const all = view.ranks.length;
  /** @param {number} rank @param {(typeof columns)[number]} column */
  const buffer = (rank, { name, gauges, length }) => {
    const gauge = gauges.find((other) => other.rank === rank);
    return strip(
      {
        cells: gauge?.cells ?? [],
        length,
        room: gauge?.value ?? 0,
        layers: all,
        labels: (cell, letters) => labels(cell, letters, all),
        describe,
      },
      { "data-gauge": name, class: gauge?.changed === view.step ? "changed" : "" },
    );
  };
  return h(
    "div.vectors",
    { style: `--columns:${weights.map((weight) => `minmax(0, ${weight / Math.min(...weights)}fr)`).join(" ")}` },
    stripCanvas,
    h(
      "div.vector-row.heading",
      {},
      h("span"),
      columns.map(({ name }) => h("div.caption", { title: name }, h("span", {}, name))),
    ),
    view.ranks.map((_, rank) =>
      h(
        "div.vector-row",
        { class: rank === view.selected ? "selected" : "", "data-reveal": rank === view.selected && String(rank) },
        rankChip(rank),
        columns.map((column) => buffer(rank, column)),
      ),
    ),
    h("div.journey", {}, legend(vectors)),
  );
}
