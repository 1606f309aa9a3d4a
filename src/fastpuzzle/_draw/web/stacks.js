// The view of any stack puzzle. Its scene has:
//
//   holders       "skewers", "tubes", "glasses" or "discs"
//   spacing       the distance between two stacks, in balls
//   widths        the width of each look, in balls
//   heights       how many places each is drawn with
//   names         what each is called
//   start, goal   the stacks, bottom first, as indices into `looks`
//   goalCaption
//   moves         each as [from, to, how many balls, its words]

import {
  addElement,
  byId,
  glide,
  looksOf,
  markNext,
  newTray,
  paint,
  setVariables,
} from "./pieces.js";

// In balls. The styles draw a stack with its arrow and its number.
const EXTRA_WIDTH = 0.05;
const EXTRA_HEIGHT = 1.4;

class StackRow {
  constructor(parent, scene) {
    this.parent = parent;
    this.scene = scene;
    this.looks = looksOf(scene);
    this.tray = newTray(parent, `stacks ${scene.holders}`);
    this.stacks = scene.heights.map((height, number) => {
      const stack = addElement(this.tray, "stack");
      const holder = addElement(stack, "holder");
      addElement(stack, "number").textContent = scene.names[number];
      return { stack, places: Array.from({ length: height }, () => addElement(holder, "piece")) };
    });
    setVariables(this.tray, { spacing: scene.spacing + EXTRA_WIDTH });
    this.shelve();
    const sizes = new ResizeObserver(() => {
      if (this.tray.isConnected) this.shelve();
      else sizes.disconnect();
    });
    sizes.observe(parent);
  }

  /** Tubes take as many shelves as makes them largest. Pegs stand on one base. */
  shelve() {
    const { holders, spacing, heights } = this.scene;
    const [width, height] = [spacing + EXTRA_WIDTH, Math.max(...heights) + EXTRA_HEIGHT];
    const { clientWidth, clientHeight } = this.parent;
    const ballSize = ({ cols, rows }) => Math.min(clientWidth / cols, clientHeight / rows);
    const layouts = (["tubes", "glasses"].includes(holders) ? [1, 2, 3] : [1]).map((shelves) => {
      const across = Math.ceil(heights.length / shelves);
      return { across, cols: across * width, rows: shelves * height };
    });
    setVariables(this.tray, layouts.sort((a, b) => ballSize(b) - ballSize(a))[0]);
  }

  draw(position) {
    const { looks, scene } = this;
    const lines = this.stacks.map(({ stack, places }, number) => {
      markNext(stack, null);
      places.forEach((place, level) => {
        paint(place, looks[position[number][level]]);
        setVariables(place, { width: scene.widths[position[number][level]] ?? 1 });
        markNext(place, null);
      });
      const balls = position[number].map((ball) => looks[ball].name).join(" ");
      return `${scene.names[number]}: ${balls || "empty"}`;
    });
    this.parent.setAttribute("aria-label", `From the bottom, ${lines.join("; ")}`);
  }
}

export class StacksView {
  step = 0;

  constructor(scene) {
    this.scene = scene;
    this.length = scene.moves.length;
    this.position = scene.start.map((stack) => [...stack]);
    this.row = new StackRow(byId("position"), scene);
    byId("goal-caption").textContent = scene.goalCaption;
    new StackRow(byId("goal"), scene).draw(scene.goal);
  }

  /** The position that is shown, as the names of each stack's balls from the bottom. */
  get names() {
    return this.position.map((stack) => stack.map((ball) => this.row.looks[ball].name));
  }

  instruction(move) {
    return this.scene.moves[move][3];
  }

  show(step) {
    while (this.step < step) this.transfer(...this.played(this.step++, true));
    while (this.step > step) this.transfer(...this.played(--this.step, false));
    this.row.draw(this.position);
    if (step === this.length) return;
    const [from, to, count] = this.scene.moves[step];
    markNext(this.row.stacks[from].stack, "from");
    markNext(this.row.stacks[to].stack, "to");
    for (const place of this.placesAtTop(from, -count)) markNext(place, "lifted");
    for (const place of this.placesAtTop(to, count)) markNext(place, "landing");
  }

  played(move, isForward) {
    const [from, to, count] = this.scene.moves[move];
    return isForward ? [from, to, count] : [to, from, count];
  }

  transfer(from, to, count) {
    this.position[to].push(...this.position[from].splice(-count));
  }

  /** So many free places above a stack's top, or if the count is negative, so many balls. */
  placesAtTop(number, count) {
    const top = this.position[number].length;
    const { places } = this.row.stacks[number];
    return places.slice(Math.min(top, top + count), Math.max(top, top + count));
  }

  glide(move, isForward, milliseconds) {
    const [from, to, count] = this.played(move, isForward);
    const origins = this.placesAtTop(from, count);
    const topOf = (number) => this.row.stacks[number].stack.getBoundingClientRect().top;
    this.placesAtTop(to, -count).forEach((place, index) => {
      const [start, end] = [origins[index], place].map((each) => each.getBoundingClientRect());
      const above = (number) => topOf(number) - end.y - end.height * (index + 0.4);
      const x = start.x - end.x;
      const way = [
        [x, start.y - end.y],
        [x, above(from)],
        [0, above(to)],
      ];
      glide(place, way, milliseconds);
    });
  }
}
