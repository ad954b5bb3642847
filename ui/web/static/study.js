// What makes a handout more than text: commands that open at a click, and questions that take an answer.

import { h } from "lab/dom.js";
import { learn } from "lab/learn.js";
import { prose } from "lab/widgets.js";

/** @import { Coursework, Look, Prose, Question } from "lab/protocol.js" */
/** @import { Content } from "lab/dom.js" */

/**
 * @typedef {object} Actions
 * @property {(command: string) => unknown} open
 * @property {(question: string, answer: string) => unknown} answer
 */

/** A handout, with each question at the end of its section, or else of the whole. @param {Coursework} coursework @param {Actions} actions */
export function handoutView({ handout, looks, questions }, actions) {
  /** @type {Content[]} */
  const parts = [];
  let left = questions;
  let section = "";
  const endSection = () => {
    parts.push(left.filter((each) => each.section === section).map((each) => questionView(each, actions)));
    left = left.filter((each) => each.section !== section);
  };
  for (const block of handout.children ?? []) {
    if (block.tag === "h2") {
      endSection();
      section = textOf(block);
    }
    parts.push(block.tag === "pre" ? commandsView(block, looks, actions) : prose(block));
  }
  endSection();
  return h(
    "div.handout",
    {},
    ...parts,
    left.map((each) => questionView(each, actions)),
  );
}

/** @param {Prose} node @returns {string} */
function textOf({ text = "", children = [] }) {
  return text + children.map(textOf).join("");
}

/** @param {Prose} block @param {Look[]} looks @param {Actions} actions */
function commandsView(block, looks, { open }) {
  const lines = textOf(block).trimEnd().split("\n");
  const lookAt = (/** @type {string} */ line) => looks.find(({ command }) => command === line.trim());
  if (!lines.some(lookAt))
    return h(
      "pre",
      { style: `--columns:${lines.reduce((most, line) => Math.max(most, line.length), 0)}` },
      textOf(block),
    );
  return lines.map((line) => {
    const look = lookAt(line);
    const onclick = () => void (look?.lesson ? learn({ lesson: look.lesson }) : open(line.trim()));
    return h("div.look", {}, h("pre", {}, line), look && h("button", { onclick }, look.lesson ? "Start" : "Open"));
  });
}

/** @param {Question} question @param {Actions} actions */
function questionView({ name, ask, choices, unit, given, right, verdict }, { answer }) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    answer(name, String(new FormData(event.target).get("answer")));
  };
  return h(
    "form.lab-question",
    { key: name, onsubmit },
    h("p", {}, ask),
    h(
      "div",
      {},
      choices?.map((choice) =>
        h("button", { type: "button", "aria-pressed": choice === given, onclick: () => answer(name, choice) }, choice),
      ),
      !choices && [
        h("input", { name: "answer", required: true, autocomplete: "off", "aria-label": ask, placeholder: unit }),
        h("button", {}, "Check"),
      ],
    ),
    given &&
      h(
        "p",
        { role: "status" },
        h("b", { class: right ? "good" : "bad" }, `${right ? "✓" : "✗"} You said: ${given}. `),
        verdict,
      ),
  );
}
