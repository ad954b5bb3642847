// Stands in for the server in an exported file. It only looks up what Go computed.

import { clamp, range } from "./dom.js";

/** @import { Answer, Change, Recorded, Request, State } from "./protocol.js" */
/** @import { Ask } from "./socket.js" */

const EVENTS_SHOWN = 40;
const FRAMES_PER_SECOND = 30;
const NEEDS_SERVER = "An exported file can step, play and seek. For more, open the run with lab web.";

/** @param {string} packed gzip, in base64 @returns {Promise<Ask>} */
export async function loadReplay(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  const [recorded, ...changes] = text.trimEnd().split("\n").map((line) => JSON.parse(line));
  const player = new Player(recorded, changes);
  return (request) => player.answer(request);
}

class Player {
  step = 0;
  rank = 0;
  element = -1;
  version = 1;
  timer = 0;
  wake = () => {};

  /** @param {Recorded} recorded @param {Change[]} changes the one at index i leads to step i + 1 */
  constructor(recorded, changes) {
    this.recorded = recorded;
    this.changes = changes;
    this.speed = recorded.start.speed;
    /** @type {Record<string, any>[]} Each step's lists, which share whatever did not change. */
    this.lists = [{ ...recorded.start.view, flights: [], pairs: [] }];
    for (const change of changes) {
      const lists = { ...this.lists.at(-1) };
      for (const [name, { at, growth, items }] of Object.entries(change.lists)) {
        const resized = (lists[name] ?? []).toSpliced(at, Math.max(-growth, 0), ...range(Math.max(growth, 0)));
        lists[name] = Object.assign(resized, items);
      }
      this.lists.push(lists);
    }
    this.step = recorded.run.outcome?.findings[0]?.step ?? recorded.start.start;
  }

  /** @param {Partial<Request>} request @returns {Promise<Answer>} */
  async answer({ ask, step = 0, seen, link, file, line }) {
    const { welcome, run, sheet, graph, matrix, sources } = this.recorded;
    switch (ask) {
      case "welcome": return { welcome };
      case "sheet": return { sheet };
      case "graph": return { graph };
      case "event": return { event: this.changes[step - 1]?.event };
      case "matrix": return { matrix: { ...matrix, pairs: this.lists[step].pairs } };
      case "source": return { source: sources.find((source) => source.file === file) };
      case "link": return { sharers: this.sharers(link, step) };
      case "pause": return this.carryOut("pause");
      case "command": return this.carryOut(line ?? "");
      case "watch":
        if (seen === this.version) await new Promise((resolve) => (this.wake = () => resolve(undefined)));
        return { run, state: this.state() };
      default: return { error: NEEDS_SERVER };
    }
  }

  /** @param {number | undefined} link @param {number} step */
  sharers(link, step) {
    const latest = this.changes.findLast((change, index) => index < step && change.sharers && change.link === link);
    return latest?.sharers;
  }

  /** @returns {State} */
  state() {
    const { start } = this.recorded;
    const { step, rank, lists } = this;
    const events = this.changes.slice(Math.max(step - EVENTS_SHOWN, 0), step).map((change) => change.event);
    const [now, own] = [lists[step], lists[1 + this.changes.findLastIndex((change, index) => index < step && change.selected === rank)]];
    // A large run's View has the gauges of its selected rank alone.
    const { gauges } = now.gauges.some((/** @type {{rank: number}} */ gauge) => gauge.rank === rank) ? now : own;
    const view = {
      ...start.view, ...now, step, events, gauges, selected: rank, stack: own.stack,
      time_ns: events.at(-1)?.time_ns ?? 0, narration: events.at(-1)?.text ?? start.view.narration,
    };
    const { version, speed, element } = this;
    return { ...start, view, version, speed, element, flights: now.flights, sent: this.changes[step - 1]?.sent ?? 0, playing: this.timer !== 0 };
  }

  /** @param {string} line @returns {Answer} */
  carryOut(line) {
    const [verb, word = ""] = line.split(" ");
    const [last, way] = [this.changes.length, ["back", "previous", "reverse"].includes(verb) ? -1 : 1];
    /** @param {string} kind */
    const own = (kind) => this.find(way, ({ event }) => event.rank === this.rank && event.kind === kind) ?? this.step;
    /** @type {Record<string, () => unknown>} */
    const verbs = {
      step: () => this.go(word === "phase" ? own(word) : this.step + way * Number(word || 1)),
      next: () => this.go(own("call")),
      continue: () => this.go(this.find(way, ({ event }) => event.kind === "finding") ?? way * last),
      goto: () => this.go(this.stepOf(word)),
      cause: () => this.go(this.changes[this.step - 1]?.event.cause || this.step),
      rank: () => (this.rank = clamp(Number(word) || 0, 0, this.recorded.run.ranks - 1)),
      follow: () => (this.element = word === "off" ? -1 : Number(word)),
      speed: () => (this.speed = Number(word)),
      play: () => this.play(this.step === last ? 0 : this.step),
      pause: () => this.go(this.step),
    };
    const act = { ...verbs, back: verbs.step, previous: verbs.next, reverse: verbs.continue }[verb];
    act?.();
    this.changed();
    return act ? {} : { error: NEEDS_SERVER };
  }

  /** @param {string} target a step, a time in ns, start, end or finding */
  stepOf(target) {
    if (target.endsWith("ns")) return 1 + this.changes.findLastIndex(({ event }) => event.time_ns <= parseFloat(target));
    return { end: this.changes.length, finding: this.recorded.run.outcome?.findings[0]?.step ?? this.step }[target] ?? Number(target);
  }

  /** @param {number} way @param {(change: Change) => boolean} wanted */
  find(way, wanted) {
    for (let step = this.step + way; this.changes[step - 1]; step += way) {
      if (wanted(this.changes[step - 1])) return step;
    }
    return undefined;
  }

  /** @param {number} step */
  go(step) {
    clearTimeout(this.timer);
    this.timer = 0;
    this.step = clamp(Math.round(step) || 0, 0, this.changes.length);
  }

  /** @param {number} step */
  play(step) {
    const stride = Math.ceil(this.speed / FRAMES_PER_SECOND);
    this.go(step);
    if (this.step < this.changes.length) this.timer = setTimeout(() => this.play(this.step + stride), (1000 * stride) / this.speed);
    this.changed();
  }

  changed() {
    this.version++;
    this.wake();
  }
}
