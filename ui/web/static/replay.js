// Stands in for the server in an exported file. It only looks up what Go computed.

import { clamp } from "lab/dom.js";
import { fromBase64 } from "lab/files.js";

/** @import { Answer, Entry, EventRecord, Reading, Recorded, Request, Sheet, State, Viewport } from "lab/protocol.js" */
/** @import { Ask } from "lab/socket.js" */

const FRAMES_PER_SECOND = 30;
const NEEDS_SERVER = "An exported file can step, play and seek. For more, open the run with lab web.";

/** @param {string} packed gzip, in base64 @returns {Promise<Ask>} */
export async function loadReplay(packed) {
  const bytes = fromBase64(packed);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  const [recorded, ...entries] = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const player = new Player(recorded, entries);
  return (request) => player.answer(request);
}

/**
 * Keeps what is in sight, and where that is more than the server would send, one span of each lane and column.
 * @param {Sheet} sheet @param {Viewport} viewport @param {number} detail @returns {Sheet}
 */
function crop(sheet, { from_ns, to_ns, columns, first_rank, rows, ranks_per_row }, detail) {
  const during = (/** @type {{from_ns: number, to_ns: number}} */ span) =>
    span.from_ns <= to_ns && span.to_ns >= from_ns;
  const inRows = (/** @type {number} */ rank) => first_rank <= rank && rank < first_rank + rows * ranks_per_row;
  const column = (/** @type {number} */ at) => Math.floor((columns * (at - from_ns)) / (to_ns - from_ns));
  /** @template {{from_ns: number, to_ns: number, rank: number, lane?: string, open?: boolean}} T @param {T[]} all */
  const thinned = (all) => {
    const spans = all.filter((span) => inRows(span.rank) && during(span));
    const place = (/** @type {T} */ span) =>
      `${Math.floor(span.rank / ranks_per_row)} ${span.lane ?? span.open} ${column(span.from_ns)} ${column(span.to_ns)}`;
    return spans.length <= detail ? spans : [...new Map(spans.map((span) => [place(span), span])).values()];
  };
  const arrows = sheet.arrows.filter((arrow) => (inRows(arrow.source) || inRows(arrow.target)) && during(arrow));
  const crowded = arrows.length > detail / 4;
  return { ...sheet, bars: thinned(sheet.bars), waits: thinned(sheet.waits), arrows: crowded ? [] : arrows, crowded };
}

/** @param {EventRecord} event */
function isFinding({ kind }) {
  return kind === "finding";
}

class Player {
  step = 0;
  rank = 0;
  element = -1;
  version = 1;
  timer = 0;
  wake = () => {};

  /** @param {Recorded} recorded @param {Entry[]} entries */
  constructor(recorded, entries) {
    this.recorded = recorded;
    this.speed = recorded.start.speed;
    this.lists = Map.groupBy(entries, (entry) => entry.list);
    /** The one at index i is that of step i + 1. */
    this.events = /** @type {EventRecord[]} */ (this.lists.get("events")?.map((entry) => entry.value) ?? []);
    this.step = recorded.start.start;
    this.visit(recorded.run.outcome?.findings[0]?.step);
  }

  /** @param {string} name @returns {any[]} */
  list(name, step = this.step) {
    return (
      this.lists
        .get(name)
        ?.filter(({ from, until }) => from <= step && step < until)
        .map((entry) => entry.value) ?? []
    );
  }

  /** @param {Partial<Request>} request @returns {Promise<Answer>} */
  async answer({ ask, step = 0, seen, link, file, line, viewport }) {
    const { welcome, run, sheet, graph, matrix, sources } = this.recorded;
    switch (ask) {
      case "welcome":
        return { welcome };
      case "sheet":
        return { sheet: sheet.bins || !viewport ? sheet : crop(sheet, viewport, this.recorded.sheet_detail) };
      case "graph":
        return { graph };
      case "event":
        return { event: this.events[step - 1] };
      case "matrix":
        return { matrix: { ...matrix, pairs: this.list("pairs", step) } };
      case "source":
        return { source: sources.find((source) => source.file === file) };
      case "link":
        return this.sharers(link, step);
      case "pause":
        return this.carryOut("pause");
      case "command":
        return this.carryOut(line ?? "");
      case "watch":
        if (seen === this.version) await new Promise((resolve) => (this.wake = () => resolve(undefined)));
        return { run, state: this.state() };
      default:
        return { error: NEEDS_SERVER };
    }
  }

  /** @param {number | undefined} link @param {number} step @returns {Answer} */
  sharers(link, step) {
    const { max_sharers } = this.recorded;
    const queued = this.list(`queued ${link}`, step);
    const passed = this.list(`sharers ${link}`, step).filter(({ id }) => !queued.some((other) => other.id === id));
    return { sharers: [...queued, ...passed].slice(0, max_sharers), more: queued.length + passed.length > max_sharers };
  }

  /** @returns {State} */
  state() {
    const { start, run, max_flights, every_rank_gauges } = this.recorded;
    const { step, rank, version, speed, element } = this;
    const [events, ranks, links, output, findings, flights] = [
      "events",
      "ranks",
      "links",
      "output",
      "findings",
      "flights",
    ].map((name) => this.list(name));
    /** @type {Reading[]} */
    const gauges = this.list("gauges")
      .filter((gauge) => run.ranks <= every_rank_gauges || gauge.rank === rank)
      .map((gauge) => ({ ...gauge, cells: this.list(gauge.list) }));
    const view = {
      ...start.view,
      step,
      events,
      ranks,
      links,
      output,
      findings,
      gauges,
      selected: rank,
      stack: this.list(`stack ${rank}`)[0],
      time_ns: events.at(-1)?.time_ns ?? 0,
      narration: events.at(-1)?.text ?? start.view.narration,
      more_messages: Math.max(flights.length - max_flights, 0),
    };
    const sent = this.events.findLast((event) => event.step <= step && event.kind === "send")?.message ?? 0;
    // A share changes with every step, so the file cannot list it. This is Go's Load.Share.
    const busy_shares = links.map((link) => link.busy_ns / (Math.max(view.time_ns - link.since_ns, link.busy_ns) || 1));
    return {
      ...start,
      view,
      version,
      speed,
      element,
      sent,
      busy_shares,
      first_line: this.list(`first line ${rank}`)[0],
      flights: flights.slice(0, max_flights),
      playing: this.timer !== 0,
    };
  }

  /** @param {string} line @returns {Answer} */
  carryOut(line) {
    const [verb, word = ""] = line.split(" ");
    const [last, way] = [this.events.length, ["back", "previous", "reverse"].includes(verb) ? -1 : 1];
    const { elements } = this.recorded;
    if (verb === "follow" && elements > 0 && Number(word) >= elements)
      return { error: `there is no element ${word}; elements run 0..${elements - 1}` };
    /** @param {string} kind */
    const own = (kind) =>
      this.visit(this.find(way, (event) => event.rank === this.rank && [kind, "finish"].includes(event.kind)));
    /** @type {Record<string, () => unknown>} */
    const verbs = {
      step: () => (word === "phase" ? own(word) : this.go(this.step + way * Number(word || 1))),
      next: () => own("call"),
      continue: () => this.visit(this.find(way, isFinding)) || this.go(way * last),
      goto: () => (word === "finding" ? this.visit(this.events.find(isFinding)?.step) : this.go(this.stepOf(word))),
      cause: () => this.visit(this.events[this.step - 1]?.cause),
      rank: () => (this.rank = clamp(Number(word) || 0, 0, this.recorded.run.ranks - 1)),
      follow: () => (this.element = word === "off" ? -1 : Number(word)),
      speed: () => (this.speed = Number(word)),
      play: () => this.play(this.step === last ? this.recorded.start.start : this.step),
      pause: () => this.go(this.step),
    };
    const act = { ...verbs, back: verbs.step, previous: verbs.next, reverse: verbs.continue }[verb];
    act?.();
    this.changed();
    return act ? {} : { error: NEEDS_SERVER };
  }

  /** @param {string} target a step, a time in ns, start or end */
  stepOf(target) {
    if (target.endsWith("ns")) return 1 + this.events.findLastIndex((event) => event.time_ns <= parseFloat(target));
    return target === "end" ? this.events.length : Number(target);
  }

  /** @param {number} way @param {(event: EventRecord) => boolean} wanted */
  find(way, wanted) {
    for (let step = this.step + way; this.events[step - 1]; step += way) {
      if (wanted(this.events[step - 1])) return step;
    }
    return undefined;
  }

  /** @param {number} step */
  go(step) {
    clearTimeout(this.timer);
    this.timer = 0;
    this.step = clamp(Math.round(step) || 0, 0, this.events.length);
  }

  /** Goes to a step, if there is one, and selects its rank. @param {number | undefined} step */
  visit(step) {
    this.go(step || this.step);
    if (step && this.events[step - 1].rank >= 0) this.rank = this.events[step - 1].rank;
    return Boolean(step);
  }

  /** @param {number} step */
  play(step) {
    const stride = Math.ceil(this.speed / FRAMES_PER_SECOND);
    const finding = this.events.slice(this.step, step).find(isFinding);
    if (finding) this.visit(finding.step);
    else this.go(step);
    if (!finding && this.step < this.events.length)
      this.timer = setTimeout(() => this.play(this.step + stride), (1000 * stride) / this.speed);
    this.changed();
  }

  changed() {
    this.version++;
    this.wake();
  }
}
