// Parts that several pages share.

import { h } from "lab/dom.js";
import { rankColour } from "lab/paint.js";
import { showTab, store, update } from "lab/store.js";

/** @import { Child, Content } from "lab/dom.js" */
/** @import { Prose } from "lab/protocol.js" */

/** @type {Record<string, string>} Outlines in a box of 16 by 16. */
const ICONS = {
  start: "M3.5 3v10M13 3v10L6 8z",
  end: "M12.5 3v10M3 3v10l7-5z",
  reverse: "M8 4L4 8l4 4M13 4L9 8l4 4",
  continue: "M8 4l4 4-4 4M3 4l4 4-4 4",
  back: "M10 3.5L5.5 8l4.5 4.5",
  step: "M6 3.5L10.5 8L6 12.5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  enlarge: "M9.5 3H13v3.5M6.5 13H3V9.5M13 3L9.5 6.5M3 13l3.5-3.5",
  shrink: "M13 6.5H9.5V3M3 9.5h3.5V13",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11v11M8 6l3-2M8 9l5-3M8 12l5.5-3.5",
  help: "M5.5 6a2.5 2.5 0 1 1 3.7 2.2C8.4 8.7 8 9 8 10M8 13v.1",
};

/** @param {string} icon @param {string} label @param {() => unknown} onclick @param {boolean} [disabled] */
export function iconButton(icon, label, onclick, disabled = false) {
  return h(
    "button.icon",
    { class: icon, "aria-label": label, title: label, onclick: () => void onclick(), disabled },
    h("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[icon] })),
  );
}

/**
 * A panel with one view, or with tabs of which only the chosen one is built.
 * @param {string} name @param {Record<string, () => Content>} tabs @param {Content} [tools] @param {string} [byDefault]
 */
export function panel(name, tabs, tools, byDefault = Object.keys(tabs)[0]) {
  const chosen = store.tabs[name] in tabs ? store.tabs[name] : byDefault;
  const enlarged = store.enlarged === name;
  const titles = Object.keys(tabs).map((tab, _, all) =>
    all.length === 1
      ? h("h2", {}, tab)
      : h("button.tab", { "aria-pressed": tab === chosen, "data-tab": tab, onclick: () => showTab(name, tab) }, tab),
  );
  return h(
    "section.panel",
    { class: `${name}-panel${enlarged ? " enlarged" : ""}`, "aria-label": chosen, "data-panel": name, tabindex: -1 },
    h(
      "header",
      {},
      titles,
      h("span.spacer"),
      tools,
      iconButton(enlarged ? "shrink" : "enlarge", enlarged ? "Show all panels" : "Enlarge", () =>
        update({ enlarged: enlarged ? "" : name }),
      ),
    ),
    h("div.body", { key: chosen }, tabs[chosen]()),
  );
}

/** A click handler that takes a double click as one. @param {() => unknown} action */
export function singly(action) {
  return (/** @type {MouseEvent} */ { detail }) => void (detail > 1 || action());
}

/** A rank's number on its colour. @param {number} rank @param {string} [state] */
export function rankChip(rank, state = "") {
  return h("span.rank", { class: state, style: `--colour:${rankColour(rank)}` }, rank);
}

/** @param {string} label @param {Content} control */
export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

/** A grid of text whose first row is its header. @param {string[][]} rows */
export function table([header = [], ...rows]) {
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        header.map((cell) => h("th", {}, cell)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
}

/** Text to copy, such as a link or a command. @param {string} label @param {string} value */
export function copyable(label, value) {
  /** @param {{target: HTMLInputElement}} event */
  const onfocus = ({ target }) => target.select();
  return field(label, h("input.code", { readonly: true, value, onfocus }));
}

/** @param {Prose} node @returns {Child} */
export function prose({ tag, text, href, start, children = [] }) {
  return tag
    ? h(tag, { href, start, ...(href && { target: "_blank", rel: "noreferrer" }) }, text, children.map(prose))
    : (text ?? "");
}
