// Colours, canvases and the tooltip.

import { redraw, repaint, store } from "lab/store.js";

/**
 * @typedef {{offsetX: number, offsetY: number, clientX: number, clientY: number}} Pointer Its offsets are in a surface's units.
 */

const SMALLEST_TEXT = 13;

export const FONT = 'Inter, "Segoe UI", system-ui, "Liberation Sans", sans-serif';

// After Paul Tol's schemes for colour-blind readers, lightened to suit both themes. A rank's number always goes with its colour.
export const RANK_COLOURS = [
  "#4c9be8",
  "#ee7733",
  "#2fb39a",
  "#ee6699",
  "#ccbb44",
  "#a879e0",
  "#66ccee",
  "#88b04b",
  "#c49a7a",
  "#a9b4c6",
];

/** @param {number} index of a rank, or of a series */
export function rankColour(index) {
  return RANK_COLOURS[index % RANK_COLOURS.length];
}

/** @param {string | number} reason by name, or by its number in a sheet's bins */
export function reasonColour(reason) {
  return store.welcome?.reasons.find(({ name }, index) => name === reason || index === reason)?.colour ?? "#888888";
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

/** The theme's colours, for canvases. They are defined in theme.css. */
export const ink = {
  text: "",
  muted: "",
  line: "",
  faint: "",
  panel: "",
  accent: "",
  bad: "",
  hollow: "",
  "on-colour": "",
};

/** @param {string} theme light or dark */
function applyTheme(theme) {
  document.documentElement.dataset.theme = theme;
  const style = getComputedStyle(document.documentElement);
  for (const name of Object.keys(ink)) Reflect.set(ink, name, style.getPropertyValue(`--${name}`).trim());
  redraw();
}

/** The theme that the user chose. A sandboxed frame, as on a course site, may not keep it. @param {string} [choice] */
function savedTheme(choice) {
  try {
    if (choice) localStorage.setItem("theme", choice);
    return localStorage.getItem("theme");
  } catch {
    return choice;
  }
}

/** Follows the system's theme until the user chooses one. */
export function startTheme() {
  prefersDark.onchange = () => applyTheme(savedTheme() ?? (prefersDark.matches ? "dark" : "light"));
  prefersDark.dispatchEvent(new Event("change"));
}

export function toggleTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  savedTheme(theme);
  applyTheme(theme);
}

/** Moves a shown value part of the way to its goal, and asks for another frame until it is near enough. */
export class Easing {
  #last = 0;
  #share = 1;

  /** Starts a frame. */
  tick() {
    const SETTLE_MS = 70;
    const now = performance.now();
    this.#share = prefersStill.matches ? 1 : 1 - Math.exp(-Math.min(now - this.#last, 34) / SETTLE_MS);
    this.#last = now;
  }

  /** @param {number} shown @param {number} goal @param {number} near */
  toward(shown, goal, near) {
    const next = shown + (goal - shown) * this.#share;
    if (Math.abs(goal - next) <= near) return goal;
    repaint();
    return next;
  }
}

/** A canvas that fills its place at the screen's resolution. */
export class Surface {
  canvas = document.createElement("canvas");
  pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  /** The size, in units that grow with the page's text. */
  width = 0;
  height = 0;
  /** CSS pixels to a unit. */
  zoom = 1;

  /** @param {string} name */
  constructor(name) {
    Object.assign(this.canvas, { className: name, role: "img" });
    new ResizeObserver(([{ contentRect }]) => {
      this.zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / SMALLEST_TEXT;
      [this.width, this.height] = [contentRect.width / this.zoom, contentRect.height / this.zoom];
      redraw();
    }).observe(this.canvas);
  }

  /** Clears the canvas for a frame, and reports whether it can be seen. @param {string} description */
  begin(description) {
    const { canvas, pen } = this;
    const scale = this.zoom * devicePixelRatio;
    const [width, height] = [Math.round(this.width * scale), Math.round(this.height * scale)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.ariaLabel = description;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.textBaseline = "middle";
    return width > 0 && height > 0;
  }

  /** @param {MouseEvent} event @returns {Pointer} */
  locate({ offsetX, offsetY, clientX, clientY }) {
    return { offsetX: offsetX / this.zoom, offsetY: offsetY / this.zoom, clientX, clientY };
  }

  /**
   * Tells clicks, drags and pinches apart. Each move of a pinch is about the finger that stays.
   * @param {{drag: (dx: number, dy: number, at: Pointer) => void, click: (at: Pointer) => void,
   *   hover: (at?: Pointer) => void, pinch?: (factor: number, upright: boolean, about: Pointer) => void}} handlers
   */
  listen({ drag, click, hover, pinch }) {
    /** @type {Map<number, Pointer>} */
    const held = new Map();
    let moved = 0;
    this.canvas.onpointerdown = (event) => {
      if (event.isPrimary) held.clear();
      moved = held.size > 0 ? Infinity : 0;
      held.set(event.pointerId, this.locate(event));
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointermove = (event) => {
      const [before, now] = [held.get(event.pointerId), this.locate(event)];
      hover(before ? undefined : now);
      repaint();
      if (!before) return;
      held.set(event.pointerId, now);
      const [dx, dy] = [now.clientX - before.clientX, now.clientY - before.clientY];
      moved += Math.hypot(dx, dy);
      const other = [...held.values()].find((pointer) => pointer !== now);
      if (!other) return drag(dx / this.zoom, dy / this.zoom, now);
      /** @param {Pointer} from */
      const gap = (from) => Math.max(Math.hypot(from.offsetX - other.offsetX, from.offsetY - other.offsetY), 1);
      const upright = Math.abs(now.offsetY - other.offsetY) > Math.abs(now.offsetX - other.offsetX);
      pinch?.(gap(now) / gap(before), upright, other);
    };
    this.canvas.onpointerup = (event) => {
      const slack = event.pointerType === "touch" ? 12 : 4;
      if (held.delete(event.pointerId) && moved < slack) click(this.locate(event));
      redraw();
    };
    this.canvas.onpointercancel = (event) => held.delete(event.pointerId);
    this.canvas.onpointerleave = () => {
      hover();
      showTip();
    };
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} colour
   * @param {CanvasTextAlign} [align]
   * @param {string} [font]
   */
  label(text, x, y, colour, align = "left", font = "11px") {
    Object.assign(this.pen, { font: `${font} ${FONT}`, fillStyle: colour, textAlign: align });
    this.pen.fillText(text, x, y);
  }

  /**
   * Strokes what trace outlines.
   * @param {string} colour
   * @param {number} width
   * @param {() => void} trace
   * @param {number[]} [dashes]
   */
  stroke(colour, width, trace, dashes = []) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    pen.setLineDash(dashes);
    pen.beginPath();
    trace();
    pen.stroke();
  }

  /** Fills what trace outlines. @param {string} colour @param {() => void} trace */
  fill(colour, trace) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    trace();
    this.pen.fill();
  }

  /**
   * Outlines an arrowhead with its tip at x, y.
   * @param {number} x
   * @param {number} y
   * @param {number} angle
   * @param {number} size
   */
  arrowhead(x, y, angle, size) {
    this.pen.moveTo(x, y);
    for (const side of [0.42, -0.42])
      this.pen.lineTo(x - size * Math.cos(angle + side), y - size * Math.sin(angle + side));
    this.pen.closePath();
  }

  /**
   * Writes text on a rounded patch that is centred on x, y.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} ground
   * @param {string} colour
   */
  badge(text, x, y, ground, colour) {
    this.pen.font = `600 11px ${FONT}`;
    const width = this.pen.measureText(text).width + 12;
    x = Math.max(width / 2, Math.min(x, this.width - width / 2));
    this.fill(ground, () => this.pen.roundRect(x - width / 2, y - 9, width, 18, 9));
    this.label(text, x, y + 0.5, colour, "center", "600 11px");
  }
}

/** Shows text beside the pointer, or with no text hides it. @param {string} [text] @param {Pointer} [at] */
export function showTip(text, at) {
  const tip = /** @type {HTMLElement} */ (document.getElementById("tip"));
  tip.hidden = !text;
  if (!text || !at) return;
  tip.textContent = text;
  tip.style.left = `${Math.min(at.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${at.clientY + tip.offsetHeight + 24 > innerHeight ? at.clientY - tip.offsetHeight - 10 : at.clientY + 16}px`;
}
