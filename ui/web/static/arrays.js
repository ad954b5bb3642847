// Distributed arrays: a strip for each rank, coloured by where its elements started.

import { h, range } from "lab/dom.js";
import { rankColour } from "lab/paint.js";
import { command, steers } from "lab/store.js";
import { rankChip } from "lab/widgets.js";

/** @import { Cell, Reading } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

/** The longest local array whose elements are numbered one by one. */
const MOST_NUMBERED = 32;
/**
 * The most runs drawn in all, and the fewest that a strip is cut to. Beyond that, strips show only how their arrays start.
 */
const [MOST_RUNS, FEWEST_RUNS] = [768, 6];
/** The state of elements that have left their rank. */
const GONE = "sent";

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
              strip(gauge, length, digits, state.element),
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
function strip(gauge, length, digits, followed) {
  /** @param {number} offset @param {number} count */
  const place = (offset, count) => `left:${(100 * offset) / length}%;width:${(100 * count) / length}%`;
  /** @param {Cell} cell */
  const run = ({ key, count = 1, origin, home, state }) =>
    h(
      "span.run",
      {
        class: state === GONE ? "gone" : "",
        style: `${place(key, count)};background:${rankColour(home)}`,
        title: [
          origin >= 0 && (count > 1 ? `elements ${origin} to ${origin + count - 1}` : `element ${origin}`),
          `from rank ${home}`,
          state,
        ]
          .filter(Boolean)
          .join(", "),
        onclick({ clientX, currentTarget }) {
          const { left, width } = currentTarget.getBoundingClientRect();
          const element = origin + Math.min(Math.floor((count * (clientX - left)) / width), count - 1);
          if (steers() && origin >= 0) void command(`follow ${element === followed ? "off" : element}`);
        },
      },
      origin >= 0 &&
        (length <= MOST_NUMBERED
          ? range(count).map((index) => h("span", {}, origin + index))
          : count / length >= 0.08 &&
            h(
              "span",
              {},
              count / length >= 0.35 ? `${origin}–${origin + count - 1}` : `${origin}…`,
              count / length >= 0.22 && state && ` ${state}`,
            )),
    );
  const cells = gauge.cells
    .filter(({ key }) => key < length)
    .map((cell) => Object.assign({}, cell, { count: Math.min(endOf(cell), length) - cell.key }));
  const holder = cells.find(
    ({ origin, count, state }) => state !== GONE && origin >= 0 && origin <= followed && followed < origin + count,
  );
  return h(
    "div.strip",
    { style: `--letters:${length <= MOST_NUMBERED ? length * digits : 56}` },
    h("span.room", { style: place(0, Math.min(gauge.capacity || length, length)) }),
    cells.map(run),
    holder && h("span.followed", { style: place(holder.key + followed - holder.origin, 1) }),
  );
}
