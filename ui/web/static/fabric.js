// The fabric: nodes, links with their load and queues, and messages on their routes.

import { bufferKey, paintBuffers } from "lab/buffers.js";
import { clamp, h } from "lab/dom.js";
import { counted } from "lab/format.js";
import { chooseLink, chosenLink, describeLink, linkCard } from "lab/links.js";
import { paintNodes, seatRanks } from "lab/nodes.js";
import { Easing, ink, rankColour, reasonColour, showTip, Surface } from "lab/paint.js";
import { along, curveBetween, project } from "lab/projection.js";
import { command, redraw, repaint, steers } from "lab/store.js";

/** @import { Crossing, Flight, RankView } from "lab/protocol.js" */
/** @import { Curve, Projection, Spot } from "lab/projection.js" */
/** @import { Seating } from "lab/nodes.js" */
/** @import { Pointer } from "lab/paint.js" */
/** @import { Scene } from "lab/store.js" */

const MOST_BEADS = 12;

const surface = new Surface("fabric");
const { pen } = surface;
const easing = new Easing();
const camera = { yaw: 0, pitch: 0 };

/**
 * @type {Map<number, {flight: Flight, head: number, tail: number}>} Messages where they are drawn, which trails where they are.
 */
const moving = new Map();
/** @type {{key: string, projection: Projection, seating: Seating} | undefined} */
let kept;
/** @type {Pointer | undefined} */
let pointer;
let drawn = { run: -1, step: 0, forwards: true };

surface.listen({
  drag: (dx, dy) => turnFabric(dx / 120, dy / 120),
  hover: (event) => (pointer = event),
  click(event) {
    const { rank, link } = pick(event);
    if (rank >= 0 && steers()) void command(`rank ${rank}`);
    else chooseLink(link);
  },
});
surface.canvas.tabIndex = 0;
surface.canvas.onkeydown = (event) => {
  const turn = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!turn || !event.shiftKey) return;
  event.stopPropagation();
  turnFabric(turn[0] / 10, turn[1] / 10);
};

/** @param {number} yaw @param {number} pitch */
function turnFabric(yaw, pitch) {
  camera.yaw -= yaw;
  camera.pitch = clamp(camera.pitch + pitch, -1.8, 1.2);
  repaint();
}

/** The rank or else the link under the pointer; -1 for none. @param {Pointer} event */
function pick({ offsetX, offsetY }) {
  if (!kept) return { rank: -1, link: -1 };
  const { curves } = kept.projection;
  const { seats, radius } = kept.seating;
  /** @param {Spot} spot */
  const distance = (spot) => Math.hypot(spot.x - offsetX, spot.y - offsetY);
  let [link, nearest] = [-1, 9];
  for (const [id, curve] of curves) {
    const samples = Math.ceil(Math.hypot(curve.to.x - curve.from.x, curve.to.y - curve.from.y) / 3);
    for (let sample = 1; sample < samples; sample++) {
      const away = distance(along(curve, sample / samples));
      if (away < nearest) [link, nearest] = [id, away];
    }
  }
  return { rank: seats.findIndex((spot) => distance(spot) <= radius + 1), link };
}

/** The panel's contents. @param {Scene} scene */
export function fabricView(scene) {
  const { layout } = scene.run;
  if (layout.vertices.length === 0) return h("p.empty", {}, `${layout.spec} has too many nodes to draw.`);
  return h(
    "div.stage",
    {},
    surface.canvas,
    chosenLink >= 0
      ? linkCard(scene)
      : h(
          "div.key",
          {},
          h("span", {}, h("i.node.busy"), "busy"),
          h("span", {}, h("i.node.waiting"), "waits"),
          layout.cables.length > 0 && [h("span", {}, h("i.load"), "load"), h("span", {}, h("i.queue"), "queue")],
          bufferKey(scene),
          kept?.projection.stubbed && h("span", {}, h("i.dotted"), "wraps"),
          layout.box.z > 0 && h("span", {}, "drag turns"),
        ),
  );
}

/** @param {number} rank @param {RankView} view */
export function describeRank(rank, { state, waits, busy, phase, call }) {
  const doing = waits
    ? `waits ${waits}`
    : busy
      ? `is busy with ${busy}`
      : state === "running" && call
        ? `is in ${call}`
        : `is ${state}`;
  return `Rank ${rank} ${doing}${phase ? ` (${phase})` : ""}`;
}

/** @param {Scene} scene */
export function paintFabric(scene) {
  const { run, state } = scene;
  const description = `${run.layout.spec}, with ${counted(state.flights.length + (state.view.more_messages ?? 0), "message")} in flight`;
  if (!surface.canvas.isConnected || !surface.begin(description)) return;
  const key = JSON.stringify([run.id, camera, surface.width, surface.height]);
  if (kept?.key !== key) {
    const projection = project(run.layout, camera, surface.width, surface.height);
    kept = { key, projection, seating: seatRanks(run, projection) };
    redraw(); // The legend depends on it.
  }
  const { projection, seating } = kept;
  advanceMessages(scene);
  paintLinks(scene, projection);
  paintBuffers(surface, scene, projection, outline);
  paintNodes(surface, projection, seating);
  const named = paintMessages(scene, projection, seating);
  paintSwitches(scene, projection);
  paintRanks(scene, seating);
  paintQueues(scene, projection, seating);
  paintDeadlock(scene, seating);
  if (named) paintLabel(named.text, named.spot, seating);
  if (pointer) {
    const { rank, link } = pick(pointer);
    const view = state.view.ranks[rank];
    showTip(view ? describeRank(rank, view) : link >= 0 ? describeLink(scene, link) : "", pointer);
  }
}

/**
 * Puts a label beside a spot, on the side where it covers the fewest ranks.
 * @param {string} text
 * @param {Spot} spot
 * @param {Seating} seating
 */
function paintLabel(text, spot, { seats, radius }) {
  const half = 3.4 * text.length + 6;
  const places = [
    [0, -20],
    [0, 20],
    [half + 12, 0],
    [-half - 12, 0],
    [0, -radius - 16],
    [0, radius + 16],
  ].map(([dx, dy]) => ({
    x: clamp(spot.x + dx, half, surface.width - half),
    y: clamp(spot.y + dy, 10, surface.height - 10),
  }));
  const covered = places.map(
    ({ x, y }) =>
      [spot, ...seats].filter((other) => {
        const reach = other === spot ? 6 : radius;
        return Math.abs(other.x - x) < half + reach && Math.abs(other.y - y) < 9 + reach;
      }).length,
  );
  const { x, y } = places[covered.indexOf(Math.min(...covered))];
  surface.badge(text, x, y, ink.text, ink.panel);
}

/** @param {Curve} curve */
function outline({ from, via, to, entry, straight }) {
  pen.moveTo(from.x, from.y);
  if (entry) {
    pen.lineTo(via.x, via.y);
    pen.moveTo(entry.x, entry.y);
  }
  if (entry || straight) pen.lineTo(to.x, to.y);
  else pen.quadraticCurveTo(via.x, via.y, to.x, to.y);
}

/** @param {Scene} scene @param {Projection} projection */
function paintLinks({ run, state: { view } }, { curves, shift, spots }) {
  const SHADES = 4;
  if (run.layout.cables.length === 0) {
    const reach = Math.hypot(spots[0].x - surface.width / 2, spots[0].y - surface.height / 2);
    surface.fill(ink.faint, () => pen.arc(surface.width / 2, surface.height / 2, reach, 0, 2 * Math.PI));
    surface.label("ideal network", surface.width / 2, surface.height / 2 + reach * 0.6, ink.muted, "center");
  }
  const most = view.links.reduce((sofar, link) => Math.max(sofar, link.busy_ns), Number.EPSILON);
  /** @type {(Curve | undefined)[][]} */
  const shaded = Array.from({ length: SHADES + 1 }, () => []);
  for (const link of view.links)
    shaded[link.message ? SHADES : Math.min(Math.floor((SHADES * link.busy_ns) / most), SHADES - 1)].push(
      curves.get(link.id),
    );
  /** @param {(Curve | undefined)[]} group @param {string} colour @param {number} width */
  const strokeAll = (group, colour, width) => {
    surface.stroke(colour, width, () => group.forEach((curve) => curve && !curve.entry && outline(curve)));
    surface.stroke(colour, width, () => group.forEach((curve) => curve?.entry && outline(curve)), [2, 2]);
  };
  const used = new Set(view.links.map((link) => link.id));
  strokeAll(
    run.layout.cables.map(({ id }) => (used.has(id) ? undefined : curves.get(id))),
    ink.line,
    Math.min(shift, 1.2),
  );
  shaded.forEach((group, shade) => {
    pen.globalAlpha = shade === SHADES ? 1 : 0.3 + 0.11 * shade;
    strokeAll(group, reasonColour("wire"), Math.max(shift * (0.6 + 0.17 * shade), 0.8));
  });
  const chosen = curves.get(chosenLink);
  if (chosen) surface.stroke(ink.accent, Math.max(2 * shift, 5), () => outline(chosen));
}

/**
 * Keeps a packet clear of both ends of its link, so that each step visibly moves it.
 * @param {Crossing} crossing
 * @param {number} now
 */
function linksCrossed({ link, since_ns, transit_ns }, now) {
  const [BEFORE_FIRST_LINK, LEAST, MOST] = [0.31, 0.42, 0.68];
  return link < 0
    ? BEFORE_FIRST_LINK
    : link + LEAST + (MOST - LEAST) * clamp((now - since_ns) / (transit_ns || 1), 0, 1);
}

/**
 * Eases each message toward its place. One that is no longer in flight runs on to an end of its route.
 * @param {Scene} scene
 */
function advanceMessages({ run, state }) {
  const { step } = state.view;
  if (run.id !== drawn.run) {
    moving.clear();
    chooseLink(-1);
  }
  drawn = { run: run.id, step, forwards: step === drawn.step ? drawn.forwards : step > drawn.step };
  easing.tick();
  const flights = new Map(state.flights.map((flight) => [flight.id, flight]));
  for (const flight of state.flights) {
    const start = drawn.forwards ? 0 : flight.route.length || 1;
    moving.set(flight.id, { head: start, tail: start, ...moving.get(flight.id), flight });
  }
  for (const [id, shown] of moving) {
    const end = drawn.forwards ? shown.flight.route.length || 1 : 0;
    const flight = flights.get(id);
    shown.head = easing.toward(shown.head, flight ? linksCrossed(flight.head, state.view.time_ns) : end, 0.004);
    shown.tail = easing.toward(shown.tail, flight ? linksCrossed(flight.tail, state.view.time_ns) : end, 0.004);
    if (!flights.has(id) && (shown.tail === end || moving.size > 4 * flights.size + 64)) moving.delete(id);
  }
}

/**
 * Returns the label of the present step's message, which goes over the nodes.
 * @param {Scene} scene
 * @param {Projection} projection
 * @param {Seating} seating
 */
function paintMessages({ state }, { curves }, { seats, radius }) {
  const current = state.view.events.at(-1)?.message;
  const size = clamp(radius * 0.36, 2, 7);
  /** @type {{text: string, spot: Spot} | undefined} */
  let named;
  for (const { flight, head, tail } of moving.values()) {
    const direct = curveBetween(seats[flight.source], seats[flight.target], 0, radius * 0.7);
    const links = flight.route.length || 1;
    /** @param {number} position in links from the source */
    const spotAt = (position) => {
      const link = Math.min(Math.floor(position), links - 1);
      return along(curves.get(flight.route[link]) ?? direct, position - link);
    };
    const followed = state.carriers.includes(flight.id);
    const colour = rankColour(flight.source);
    if (flight.route.length === 0 || flight.id === current || followed) {
      pen.globalAlpha = 0.7;
      surface.stroke(
        colour,
        flight.route.length ? size * 0.6 : 1.2,
        () => {
          for (let link = 0; link < links; link++) outline(curves.get(flight.route[link]) ?? direct);
        },
        [3, 4],
      );
      pen.globalAlpha = 1;
    }
    const beads =
      head - tail < 0.05 ? 1 : clamp(flight.packets, 2, Math.min(MOST_BEADS, 1 + Math.ceil(4 * (head - tail))));
    for (let bead = beads - 1; bead >= 0; bead--) {
      const { x, y } = spotAt(head - ((head - tail) * bead) / Math.max(beads - 1, 1));
      const reach = size * (bead > 0 || flight.protocol ? 0.75 : 1);
      const shape = () =>
        pen.roundRect(x - reach, y - reach, 2 * reach, 2 * reach, flight.protocol ? reach : reach / 2.5);
      if (size > 3) surface.stroke(followed ? ink.text : ink.panel, followed ? 5 : 3, shape);
      surface.fill(flight.protocol ? ink.panel : colour, shape);
      if (flight.protocol) surface.stroke(colour, 2, shape);
    }
    if (flight.id === current)
      named = { text: `${flight.source} → ${flight.target}  ${flight.label}`, spot: spotAt(head) };
  }
  return named;
}

/** @param {Scene} scene @param {Projection} projection */
function paintSwitches({ run }, { spots, radius }) {
  const side = clamp(radius * 0.7, 5, 14);
  for (const { x, y } of spots.slice(run.layout.nodes))
    surface.fill(ink.muted, () => pen.roundRect(x - side * 1.3, y - side * 0.7, side * 2.6, side * 1.4, 3));
}

/** @param {Scene} scene @param {Seating} seating */
function paintRanks({ state: { view } }, { seats, radius }) {
  const actor = view.events.at(-1)?.rank;
  const order = seats.map((_, id) => id).toSorted((a, b) => seats[a].near - seats[b].near);
  for (const id of order) {
    const { x, y, near } = seats[id];
    const size = radius * (0.7 + 0.3 * near);
    /** @param {number} reach */
    const circle = (reach) => () => pen.arc(x, y, reach, 0, 2 * Math.PI);
    const rank = view.ranks[id];
    if (!rank) continue;
    if (radius < 5) {
      surface.fill(
        rank.busy ? reasonColour(rank.busy) : rank.state === "failed" ? ink.bad : ink.muted,
        circle(rank.busy ? size + 0.5 : size * 0.7),
      );
    } else {
      if (id === actor) {
        pen.globalAlpha = 0.28;
        surface.fill(rankColour(id), circle(size * 1.42));
        pen.globalAlpha = 1;
      }
      surface.fill(rank.busy ? rankColour(id) : ink.panel, circle(size));
      const rim = rank.state === "failed" ? ink.bad : rank.state === "finished" ? ink.muted : rankColour(id);
      surface.stroke(
        rim,
        clamp(size / 6, 1.2, 2.6),
        circle(size),
        rank.state === "waiting" && !rank.busy ? [size / 3.2, size / 4.5] : [],
      );
      const font = `600 ${clamp(size * (id > 99 ? 0.75 : 0.95), 8, 16)}px`;
      if (size >= 7) surface.label(String(id), x, y + 1, rank.busy ? "#10141c" : ink.text, "center", font);
    }
    if (id === view.selected) surface.stroke(ink.text, 1.2, circle(size + clamp(size / 4, 2, 4.5)));
  }
}

/** @param {Scene} scene @param {Projection} projection @param {Seating} seating */
function paintQueues({ state }, { curves, radius }, seating) {
  const BADGE = 20;
  const queues = state.view.links.flatMap(({ id, backlog }) => (backlog ? [{ id, backlog }] : []));
  /** @type {Spot[]} */
  const badges = [];
  /** @param {Spot} spot @param {Spot[]} others @param {number} reach */
  const clears = ({ x, y }, others, reach) => others.every((other) => Math.hypot(other.x - x, other.y - y) >= reach);
  for (const { id, backlog } of queues.toSorted((a, b) => b.backlog - a.backlog)) {
    const curve = curves.get(id);
    if (!curve) continue;
    if (radius < 7) {
      surface.stroke(reasonColour("link queueing"), 2, () => outline(curve));
      continue;
    }
    // A badge moves along its link, as far as the switch, to keep off a rank's number.
    const spots = [0.24, 0.4, 0.6, 0.76, 0, 1].map((share) => along(curve, share));
    const spot = spots.find((each) => clears(each, seating.seats, BADGE / 2 + 0.75 * seating.radius)) ?? spots[0];
    // Where badges would cover each other, only the longest queue has one.
    if (clears(spot, badges, BADGE)) {
      badges.push(spot);
      surface.badge(String(backlog), spot.x, spot.y, reasonColour("link queueing"), "#ffffff");
    }
  }
}

/** @param {Scene} scene @param {Seating} seating */
function paintDeadlock({ state }, { seats, radius }) {
  for (const [rank, awaited] of state.view.findings.flatMap((finding) => finding.waits ?? [])) {
    if (!seats[awaited] || rank === awaited) continue;
    const curve = curveBetween(seats[rank], seats[awaited], 0, -radius);
    const gap = Math.min((radius + 5) / Math.hypot(curve.to.x - curve.from.x, curve.to.y - curve.from.y), 0.4);
    const [from, before, to] = [gap, 0.95 - gap, 1 - gap].map((t) => along(curve, t));
    surface.stroke(ink.bad, 2.5, () => outline({ from, via: curve.via, to: before }));
    surface.fill(ink.bad, () => surface.arrowhead(to.x, to.y, Math.atan2(to.y - curve.via.y, to.x - curve.via.x), 12));
  }
}
