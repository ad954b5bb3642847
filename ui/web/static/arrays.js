// Distributed arrays: a strip for each rank, coloured by where its elements started.

import { h, range } from "lab/dom.js";
import { command, steers } from "lab/store.js";
import { GONE, strip, stripCanvas } from "lab/strips.js";
import { rankChip } from "lab/widgets.js";

/** @import { Cell, Reading } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

/** The longest local array whose elements are numbered one by one. */
const MOST_NUMBERED = 32;
/**
 * The most runs drawn in all, and the fewest that a strip is cut to. Beyond that, strips show only how their arrays start.
 */
const [MOST_RUNS, FEWEST_RUNS] = [768, 6];
const LARGEST_TEXT = 14;

/** @param {Scene} scene @param {Reading[]} arrays */
export function arraysView({ state }, arrays) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => void command(`follow ${target.value || "off"}`);
  const named = [...Map.groupBy(arrays, (gauge) => gauge.name)];
  const runs = Math.max(Math.floor(MOST_RUNS / arrays.length), FEWEST_RUNS);
  const digits = Math.max(...arrays.map(({ cells }) => String(cells.slice(0, runs).at(-1)?.origin ?? 0).length), 2);
  return h(
    "div.ownership",
    {},
    stripCanvas,
    h(
      "div.arrays",
      {},
      named.map(([name, gauges]) => {
        const whole = Math.max(...gauges.map((gauge) => Math.max(gauge.capacity, endOf(gauge.cells.at(-1)))), 1);
        const length = Math.min(
          whole,
          ...gauges
            .filter(({ cells, more }) => more || cells.length > runs)
            .map(({ cells }) => endOf(cells.slice(0, runs).at(-1))),
        );
        const caption = length < whole ? `${name}, first ${length} of ${whole}` : name;
        return h(
          "div.array",
          { "data-gauge": name },
          h("div.caption", {}, caption),
          gauges.map((gauge) =>
            h(
              "div.strip-row",
              { class: gauge.changed === state.view.step ? "changed" : "" },
              rankChip(gauge.rank),
              arrayStrip(gauge, length, digits, state.element),
            ),
          ),
        );
      }),
    ),
    h(
      "div.journey",
      {},
      h(
        "label",
        {},
        "Colour is the first owner; faded ones have left. Follow element ",
        h("input", {
          type: "number",
          min: 0,
          placeholder: "click one",
          disabled: !steers(),
          value: state.element < 0 ? "" : state.element,
          onchange,
        }),
      ),
      state.journey.map((line) => h("div", {}, line)),
    ),
  );
}

/** @param {Cell | undefined} cell */
function endOf(cell) {
  return cell ? cell.key + (cell.count ?? 1) : 0;
}

/**
 * @param {Reading} gauge
 * @param {number} length that the strip shows
 * @param {number} digits of the largest element
 * @param {number} followed
 */
function arrayStrip(gauge, length, digits, followed) {
  const numbered = length <= MOST_NUMBERED;
  const cells = gauge.cells
    .filter(({ key }) => key < length)
    .map((cell) => Object.assign({}, cell, { count: Math.min(endOf(cell), length) - cell.key }));
  const holder = cells.find(
    ({ origin, count, state }) => state !== GONE && origin >= 0 && origin <= followed && followed < origin + count,
  );
  return strip(
    {
      cells,
      length,
      room: gauge.capacity || length,
      textSize: numbered ? (width) => Math.min(LARGEST_TEXT, (1.35 * width) / (length * digits)) : undefined,
      labels({ origin, count = 1, state }, letters) {
        if (origin < 0) return [];
        if (numbered) return range(count).map((index) => String(origin + index));
        const [whole, start] =
          count > 1 ? [`${origin}–${origin + count - 1}`, `${origin}…`] : [`${origin}`, `${origin}`];
        const choices = state ? [`${whole} ${state}`, `${start} ${state}`, start] : [whole, start];
        return choices.filter((text) => text.length + 1 <= letters).slice(0, 1);
      },
      describe,
      choose({ origin }, offset) {
        if (steers() && origin >= 0) void command(`follow ${origin + offset === followed ? "off" : origin + offset}`);
      },
    },
    {},
    holder &&
      h("span.followed", {
        style: `left:${(100 * (holder.key + followed - holder.origin)) / length}%;width:${100 / length}%`,
      }),
  );
}

/** @param {Cell} cell */
function describe({ count = 1, origin, home, state }) {
  const elements = origin >= 0 && (count > 1 ? `elements ${origin} to ${origin + count - 1}` : `element ${origin}`);
  return [elements, `from rank ${home}`, state].filter(Boolean).join(", ");
}
