// The strips of arrays and vectors. Elements give them their places, and one canvas behind paints those in sight,
// since an element for each run would take several frames to lay out.

import { h } from "lab/dom.js";
import { FONT, ink, RANK_COLOURS, rankColour, Surface } from "lab/paint.js";

/** @import { Content, Props } from "lab/dom.js" */
/** @import { Cell } from "lab/protocol.js" */

/**
 * @typedef {object} Strip
 * @property {Cell[]} cells
 * @property {number} length in the cells' units
 * @property {number} room how much of the length can hold cells
 * @property {number} [layers] of a sum
 * @property {(width: number) => number} [textSize] for a strip of some width
 * @property {(cell: Cell, letters: number) => string[]} labels spread over a run that has room for so many letters
 * @property {(cell: Cell) => string} describe
 * @property {(cell: Cell, offset: number) => void} [choose]
 */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** The state of elements that have left their rank. */
export const GONE = "sent";
const CORNER = 3;
const TEXT_SIZE = 11;
/** A digit's width, as a share of the text's size. */
const DIGIT = 0.6;
/** Pixels beyond the panel's edges that are painted too, since scrolling does not wait for painting. */
const SPARE = 60;

const surface = new Surface("strips");
const { pen } = surface;
/** It goes first in a picture, and covers all of it. */
export const stripCanvas = Object.assign(surface.canvas, { ariaHidden: "true" });

/** @param {Strip} shown @param {Props} props @param {Content} [content] */
export function strip(shown, props, content) {
  /** @param {MouseEvent & {currentTarget: HTMLElement}} event */
  const pick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const at = Math.floor((shown.length * (clientX - left)) / width);
    return { at, cell: shown.cells.find(({ key, count = 1 }) => key <= at && at < key + count) };
  };
  return h(
    "div.strip",
    {
      ...props,
      role: "img",
      // No event of the browser's: paintStrips calls it.
      onpaint: (box) => paintStrip(shown, box),
      onpointermove(event) {
        const { cell } = pick(event);
        event.currentTarget.title = cell ? shown.describe(cell) : "";
      },
      onclick(event) {
        const { at, cell } = pick(event);
        if (cell) shown.choose?.(cell, at - cell.key);
      },
    },
    content,
  );
}

export function paintStrips() {
  const sight = stripCanvas.closest(".scroll");
  if (!sight?.isConnected || !surface.begin("")) return;
  const [origin, { top, bottom }] = [stripCanvas, sight].map((element) => element.getBoundingClientRect());
  for (const target of sight.querySelectorAll(".strip")) {
    const place = target.getBoundingClientRect();
    if (place.bottom < top - SPARE || place.top > bottom + SPARE) continue;
    const [x, y, width, height] = [place.x - origin.x, place.y - origin.y, place.width, place.height].map((pixels) =>
      snap(pixels / surface.zoom),
    );
    target.ariaLabel = Reflect.get(target, "onpaint")({ x, y, width, height }).join(" ");
  }
}

/** Moves to the edge of one of the screen's pixels, so that thin runs stay sharp. @param {number} units */
function snap(units) {
  const scale = surface.zoom * devicePixelRatio;
  return Math.round(units * scale) / scale;
}

/** Returns the labels that it has written. @param {Strip} shown @param {Box} box */
function paintStrip({ cells, length, room, layers = 1, textSize, labels }, { x, y, width, height }) {
  const size = textSize?.(width) ?? TEXT_SIZE;
  const edge = (/** @type {number} */ at) => snap(x + (width * Math.min(at, length)) / length);
  surface.fill(ink.hollow, () => pen.roundRect(x, y, edge(room) - x, height, CORNER));
  return cells.flatMap((cell) => {
    const { key, count = 1, home, ranks, state } = cell;
    const [left, right] = [edge(key), edge(key + count)];
    const gap = Math.min(ranks ? 2 : 1, Math.floor((right - left) / 2));
    const box = { x: left, y, width: right - left - gap, height };
    pen.globalAlpha = state === GONE ? 0.35 : 1;
    pen.fillStyle = ink.panel;
    pen.fillRect(right - gap, y, gap, height);
    if (ranks) paintLayers(ranks, layers, box);
    else surface.fill(rankColour(home), () => pen.roundRect(left, y, box.width, height, CORNER));
    const texts = labels(cell, (width * count) / length / (DIGIT * size));
    texts.forEach((text, index) => {
      const middle = left + ((index + 0.5) * box.width) / texts.length;
      if (ranks) paintBadge(text, middle, y + height / 2, ranks.length === layers);
      else
        surface.label(
          text,
          middle,
          y + height / 2 + 1,
          state === GONE ? ink.text : ink["on-colour"],
          "center",
          `${size}px`,
        );
    });
    pen.globalAlpha = 1;
    return texts;
  });
}

/** The ranks' colours from the top down, a pixel each and repeating. */
const stripes = (() => {
  const tile = /** @type {CanvasRenderingContext2D} */ (
    Object.assign(document.createElement("canvas"), { width: 1, height: RANK_COLOURS.length }).getContext("2d")
  );
  RANK_COLOURS.forEach((fillStyle, rank) => Object.assign(tile, { fillStyle }).fillRect(0, rank, 1, 1));
  return /** @type {CanvasPattern} */ (pen.createPattern(tile.canvas, "repeat"));
})();

/** A sum has a layer for each rank, and those of consecutive ranks are filled at once. @param {number[]} ranks @param {number} all @param {Box} box */
function paintLayers(ranks, all, { x, y, width, height }) {
  const layer = height / all;
  stripes.setTransform({ d: layer, f: y });
  Object.assign(pen, { fillStyle: stripes, imageSmoothingEnabled: false });
  for (const [first, last] of stretches(ranks)) {
    const [above, below] = [first === 0 ? CORNER : 0, last === all - 1 ? CORNER : 0];
    pen.beginPath();
    pen.roundRect(x, y + first * layer, width, (last + 1 - first) * layer, [above, above, below, below]);
    pen.fill();
  }
}

/** The first and last of each stretch of consecutive numbers. @param {number[]} ascending */
export function stretches(ascending) {
  /** @type {[number, number][]} */
  const found = [];
  for (const number of ascending) {
    const latest = found.at(-1);
    if (latest?.[1] === number - 1) latest[1] = number;
    else found.push([number, number]);
  }
  return found;
}

/** @param {string} text @param {number} x @param {number} y @param {boolean} bold */
function paintBadge(text, x, y, bold) {
  const font = `${bold ? 700 : 500} 10px`;
  pen.font = `${font} ${FONT}`;
  const width = pen.measureText(text).width + 4;
  pen.globalAlpha = 0.8;
  surface.fill(ink.panel, () => pen.roundRect(x - width / 2, y - 6, width, 12, CORNER));
  pen.globalAlpha = 1;
  surface.label(text, x, y + 1, ink.text, "center", font);
}
