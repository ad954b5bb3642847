// The pattern of the program's messages: a graph by round, and a matrix.

import { clamp, h, once, range } from "lab/dom.js";
import { bytes, counted } from "lab/format.js";
import { rankColour } from "lab/paint.js";
import { query, seek } from "lab/store.js";

/** @import { Edge } from "lab/protocol.js" */
/** @import { Scene } from "lab/store.js" */

const NO_MESSAGES = "The program has sent no message yet.";

/** @param {number} group @param {number} each */
function groupName(group, each) {
  return each === 1 ? `rank ${group}` : `ranks ${group * each} to ${(group + 1) * each - 1}`;
}

/**
 * Rounds run from left to right, and a message leads from its sender before its round to its receiver after it.
 * @param {Scene} scene
 */
export function graphView({ run, state }) {
  const [WIDTH, HEIGHT, LEFT, TOP] = [460, 280, 26, 24];
  const graph = query("graph", { ask: "graph" }, [run.version, state.length])?.graph;
  if (!graph?.edges.length) return h("p.empty", {}, graph && NO_MESSAGES);
  const { groups, ranks_per_group: each, rounds } = graph;
  const { step, selected, events } = state.view;
  const [column, row] = [(WIDTH - LEFT - 22) / rounds.length, Math.min((HEIGHT - TOP - 4) / groups, 64)];
  const radius = clamp(row * 0.32, 1, 10);
  const x = (/** @type {number} */ round) => LEFT + round * column;
  const y = (/** @type {number} */ group) => TOP + (group + 0.5) * row;
  const marked = [...state.carriers, events.at(-1)?.message];
  const reached = new Set(
    graph.edges
      .filter((edge) => edge.received > 0 && edge.received <= step)
      .map((edge) => `${edge.round + 1} ${edge.target}`),
  );

  /** @param {Edge} edge */
  const line = (edge) => {
    const stage = edge.sent > step ? "ahead" : edge.received === 0 || edge.received > step ? "flying" : "done";
    const classes = marked.includes(edge.id) ? `${stage} marked` : stage;
    return once(edge, classes, () => curve(edge, classes));
  };

  /** @param {Edge} edge @param {string} classes */
  const curve = ({ round, source, target, sent }, classes) =>
    h(
      "path.edge",
      {
        class: classes,
        d: `M${x(round)},${y(source)}C${x(round + 0.3)},${y(source)} ${x(round + 0.7)},${y(target)} ${x(round + 1)},${y(target)}`,
        style: `--colour:${rankColour(source)};--width:${clamp(row / 12, 0.6, 2.2)}`,
        onclick: () => void seek(sent),
      },
      h("title", {}, `${rounds[round]}: ${groupName(source, each)} to ${groupName(target, each)}`),
    );

  const roomy = rounds.every((name) => name.length * 6.6 < column);
  /** @param {string} name */
  const title = (name) => (roomy ? name : (name.match(/\d+$/)?.[0] ?? name.slice(0, column / 7)));
  return h(
    "div.stage",
    {},
    h(
      "svg.graph",
      {
        viewBox: `0 0 ${WIDTH} ${TOP + groups * row + 4}`,
        role: "img",
        "aria-label": `Messages in ${counted(rounds.length, "round")}`,
      },
      rounds.map((name, round) => h("text.axis", { x: x(round + 0.5), y: 12 }, h("title", {}, name), title(name))),
      range(groups).map((group) =>
        h("path.rail", {
          class: group === Math.floor(selected / each) ? "selected" : "",
          d: `M${x(0)},${y(group)}H${x(rounds.length)}`,
        }),
      ),
      h("g", {}, graph.edges.map(line)),
      radius >= 2.5 &&
        range(groups).map((group) =>
          range(rounds.length).map((round) =>
            h("circle.joint", {
              cx: x(round + 1),
              cy: y(group),
              r: radius * 0.45,
              style: reached.has(`${round + 1} ${group}`) ? `fill:${rankColour(group)};stroke:none` : "",
            }),
          ),
        ),
      range(groups).map((group) =>
        radius >= 6
          ? h(
              "g.origin",
              {},
              h("circle", { cx: x(0), cy: y(group), r: radius, style: `fill:${rankColour(group)}` }),
              h("text", { x: x(0), y: y(group), "font-size": radius * 1.15 }, group),
            )
          : group % Math.ceil(12 / row) === 0 && h("text.axis", { x: x(0) - 14, y: y(group) }, group * each),
      ),
    ),
    h(
      "div.key",
      {},
      h("span", {}, h("i.solid"), "delivered"),
      h("span", {}, h("i.dotted"), "in flight"),
      h("span", {}, h("i.ahead"), "still to come"),
      each > 1 && h("span", {}, `${each} ranks a row`),
      graph.more && h("span", {}, "later rounds are left out"),
    ),
  );
}

/** A path's steps round a square, from the left end of its top. @param {number} side @param {number} corner */
function roundedSquare(side, corner) {
  const [s, c] = [side - 2 * corner, corner].map((length) => length.toFixed(2));
  return `h${s}q${c},0 ${c},${c}v${s}q0,${c} -${c},${c}h-${s}q-${c},0 -${c},-${c}v-${s}q0,-${c} ${c},-${c}z`;
}

/** @param {Scene} scene */
export function matrixView({ state }) {
  const [SIDE, MARGIN, SHADES] = [240, 34, 48];
  const { view } = state;
  const matrix = query("matrix", { ask: "matrix", step: view.step }, state.sent)?.matrix;
  if (!matrix?.pairs.length) return h("p.empty", {}, matrix && NO_MESSAGES);
  const { groups, ranks_per_group: each, pairs } = matrix;
  const cell = SIDE / groups;
  const sized = pairs.some((pair) => pair.bytes > 0);
  const weight = (/** @type {(typeof pairs)[number]} */ pair) => (sized ? pair.bytes : pair.messages);
  const most = Math.max(...pairs.map(weight));
  const labelled = range(groups).filter((group) => group % Math.ceil(18 / cell) === 0);
  const at = (/** @type {number} */ group) => MARGIN + group * cell;
  const corner = Math.min(cell / 8, 3);
  const square = roundedSquare(cell * 0.9, corner);
  const starts = range(groups).map((group) => `M${(at(group + 0.05) + corner).toFixed(2)},`);
  const tops = range(groups).map((group) => at(group + 0.05).toFixed(2) + square);
  /** @param {MouseEvent & {currentTarget: HTMLElement}} event */
  const onpointermove = ({ clientX, clientY, currentTarget }) => {
    const toDrawing = currentTarget.querySelector("svg")?.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
    const [source, target] = [y, x].map((place) => Math.floor((place - MARGIN) / cell));
    const pair = pairs.find((other) => other.source === source && other.target === target);
    currentTarget.title = pair
      ? `${groupName(source, each)} to ${groupName(target, each)}: ${counted(pair.messages, "message")}, ${bytes(pair.bytes)}`
      : "";
  };
  return h(
    "div.stage",
    { onpointermove },
    h(
      "svg.matrix",
      {
        viewBox: `0 0 ${SIDE + MARGIN + 8} ${SIDE + MARGIN + 4}`,
        role: "img",
        "aria-label": `Traffic between ${counted(pairs.length, "pair")} of ranks`,
      },
      h("rect.ground", { x: MARGIN, y: MARGIN, width: SIDE, height: SIDE, rx: 3 }),
      h("rect.selected", { x: MARGIN, y: at(Math.floor(view.selected / each)), width: SIDE, height: cell }),
      h("text.axis", { x: MARGIN + SIDE / 2, y: 8 }, "to rank"),
      h("text.axis", { transform: `translate(5 ${MARGIN + SIDE / 2}) rotate(-90)` }, "from rank"),
      labelled.map((group) => [
        h("text.axis", { x: at(group + 0.5), y: MARGIN - 9 }, group * each),
        h("text.axis", { x: MARGIN - 11, y: at(group + 0.5) }, group * each),
      ]),
      once(matrix, "", () =>
        h(
          "g",
          {},
          // One path for each shade, since an element for each pair would take several frames to build.
          [...Map.groupBy(pairs, (pair) => Math.round((SHADES * weight(pair)) / most))].map(([shade, alike]) =>
            h("path.pairs", {
              d: alike.map(({ source, target }) => starts[target] + tops[source]).join(""),
              opacity: 0.25 + (0.75 * shade) / SHADES,
            }),
          ),
        ),
      ),
    ),
    h(
      "div.key",
      {},
      h(
        "span",
        {},
        h("i", { style: "background:var(--accent)" }),
        `the most so far: ${sized ? bytes(most) : counted(most, "message")}`,
      ),
    ),
  );
}
