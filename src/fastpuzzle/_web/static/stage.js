// The puzzle on the page. The player's views draw it, and this module lets it be tapped.

import { BoardView } from "./board.js";
import { hasPhoto, withPhoto } from "./photo.js";
import { byId } from "./pieces.js";
import { setup } from "./server.js";
import { StacksView } from "./stacks.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DISC_SCALE = 0.6; // narrower pegs can be drawn taller, and are easier to tap
const HIDDEN_LOOK = ["?", "?", "#6b7280", "#ffffff"];
const PALETTE = new Map([...setup.palette, HIDDEN_LOOK].map((look) => [look[0], look]));

const surface = byId("position");
let targets = [];
let current = 0; // the target that the Tab key leads to
let onTap = null;

export const lookOf = (name) => PALETTE.get(name) ?? [name, name, "#e9e6df", "#22272e"];

/** Draws a scene at its start, and returns its view. A photo is laid out as `goal` is. */
export function show(scene, goal = scene.goal) {
  const hadFocus = surface.contains(document.activeElement);
  const isBoard = scene.view === "board";
  document.body.classList.toggle("photo", isBoard && hasPhoto());
  byId("goal-caption").textContent = scene.goalCaption ?? "goal";
  const view = isBoard ? new BoardView(withPhoto(scene, goal)) : new StacksView(restyled(scene));
  view.show(0);
  [targets, onTap] = [[], null];
  surface.setAttribute("role", "img");
  surface.tabIndex = -1;
  if (hadFocus) surface.focus();
  return view;
}

export function clear() {
  [targets, onTap] = [[], null];
  for (const id of ["position", "goal"]) byId(id).replaceChildren();
}

/** A colour has the same mark in every scene, whichever other colours that has. */
function restyled(scene) {
  if (scene.holders !== "discs") {
    return { ...scene, looks: scene.looks.map(([name]) => lookOf(name)) };
  }
  const widths = scene.widths.map((width) => 1 + (width - 1) * DISC_SCALE);
  return { ...scene, widths, spacing: 1 + (scene.spacing - 1) * DISC_SCALE };
}

/** Makes buttons of what is drawn. `label` and `tap` take the index of one of them. */
export function makeTappable(selector, label, tap) {
  [targets, onTap] = [[...surface.querySelectorAll(selector)], tap];
  surface.setAttribute("role", "group");
  targets.forEach((target, index) => {
    target.setAttribute("role", "button");
    target.setAttribute("aria-label", label(index));
  });
  goTo(Math.min(current, targets.length - 1), surface.contains(document.activeElement));
}

/** Marks the target that is picked up, or none for null. */
export function markPicked(picked) {
  targets.forEach((target, index) => {
    target.setAttribute("aria-pressed", index === picked);
  });
}

function goTo(index, takesFocus) {
  current = Math.max(0, index);
  for (const target of targets) target.tabIndex = target === targets[current] ? 0 : -1;
  if (takesFocus) targets[current]?.focus({ preventScroll: true });
}

/** The nearest target in a direction. One that is straight ahead is preferred. */
function neighbour([x, y]) {
  const middles = targets.map((target) => {
    const box = target.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  });
  const costs = middles.map(([left, top]) => {
    const [across, down] = [left - middles[current][0], top - middles[current][1]];
    const [ahead, aside] = [across * x + down * y, Math.abs(across * y + down * x)];
    return ahead > aside / 4 + 1 ? ahead + 3 * aside : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : current;
}

surface.addEventListener("click", ({ target }) => {
  const index = targets.findIndex((each) => each.contains(target));
  if (index < 0) return;
  goTo(index, false);
  onTap(index);
});

surface.addEventListener("keydown", (event) => {
  if (!targets.length || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in ARROWS) goTo(neighbour(ARROWS[event.key]), true);
  else if (event.key === "Enter" || event.key === " ") onTap(current);
  else return;
  event.preventDefault();
});
