// Starts the page, and keeps it and its URL in step with the cursor.

import { render } from "lab/dom.js";
import { paintFabric } from "lab/fabric.js";
import { onKey } from "lab/keys.js";
import { startTheme } from "lab/paint.js";
import { loadReplay } from "lab/replay.js";
import { shell } from "lab/shell.js";
import { connect } from "lab/socket.js";
import { accept, controls, forgetQueries, redraw, store, update } from "lab/store.js";
import { paintStrips } from "lab/strips.js";
import { earlierTimeline, timeline } from "lab/timeline.js";
import { readURL, writeURL } from "lab/url.js";

/** @import { Connection } from "lab/socket.js" */

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let announced = "";
let welcomed = false;

store.draw = (elements) => {
  if (elements) render(app, shell());
  if (!store.scene) return;
  paintFabric(store.scene);
  timeline.paint(store.scene);
  earlierTimeline.paint(store.scene);
  if (elements) {
    reveal();
    paintStrips();
  }
  writeURL(store.scene);
  announcePage();
};

/** @type {WeakMap<Element, string>} */
const revealed = new WeakMap();

/** Scrolls each list to its marked item, once for each mark and size, so that the user can still scroll away. */
function reveal() {
  for (const item of app.querySelectorAll("[data-reveal]")) {
    const [list, mark] = [
      item.closest(".scroll"),
      `${item.getAttribute("data-reveal")} ${innerWidth} ${innerHeight} ${store.enlarged}`,
    ];
    if (!list || revealed.get(list) === mark) continue;
    revealed.set(list, mark);
    const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
    const context = Math.max(outer.height - inner.height, 0) / 6;
    if (inner.top < outer.top + context || inner.bottom > outer.bottom - context)
      list.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2;
  }
}

/** Asks for each new state once the last has been drawn, so a slow or hidden page only skips some. */
async function watch() {
  for (;;) {
    const { scene } = store;
    const answer = await store.ask({
      ask: "watch",
      seen: scene?.state.version ?? 0,
      seen_run: scene?.run.version ?? 0,
    });
    if (!answer.state) return;
    accept(answer);
    await new Promise(requestAnimationFrame);
  }
}

/** Tells the session which page the controller has turned to, so that viewers follow. */
function announcePage() {
  if (!controls() || store.navigating > 0 || store.page === announced) return;
  announced = store.page;
  void store.ask({ ask: "show", page: announced });
}

/** @param {Connection} connection */
async function connectionChanged(connection) {
  update({ connection });
  if (connection !== "open") return;
  forgetQueries();
  announced = "";
  const { welcome } = await store.ask({ ask: "welcome" });
  if (!welcome) return;
  store.welcome = welcome;
  // A command may take long, and the run is drawn meanwhile.
  if (!welcomed) readURL(location.href);
  welcomed = true;
  await watch();
}

startTheme();
addEventListener("keydown", onKey);
addEventListener("resize", redraw);
addEventListener("hashchange", ({ newURL }) => readURL(newURL));
const packed = document.getElementById("replay")?.textContent;
if (packed) {
  store.ask = await loadReplay(packed);
  void connectionChanged("open");
} else {
  store.ask = (store.site?.connect ?? connect)(connectionChanged);
  redraw();
}
