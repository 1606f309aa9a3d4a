// The view of any stack puzzle. `puzzle` has:
//
//   holders       "skewers", "tubes", "glasses" or "discs"
//   spacing       the distance between two stacks, in balls
//   widths        the width of each look, in balls
//   heights       how many places each is drawn with
//   names         what each is called
//   start, goal   the stacks, bottom first, as indices into `looks`
//   goalCaption
//   moves         each as [from, to, how many balls, its words]

import { addElement, byId, glide, looks, markNext, paint, puzzle, setVariables } from "./pieces.js";
import { Player } from "./player.js";

// In balls, as the styles draw a stack with its arrow and its number.
const STACK_WIDTH = puzzle.spacing + 0.05;
const STACK_HEIGHT = Math.max(...puzzle.heights) + 1.4;

class StackRow {
  constructor(parent) {
    this.parent = parent;
    this.tray = addElement(parent, `tray stacks ${puzzle.holders}`);
    this.stacks = puzzle.heights.map((height, number) => {
      const stack = addElement(this.tray, "stack");
      const holder = addElement(stack, "holder");
      addElement(stack, "number").textContent = puzzle.names[number];
      return { stack, places: Array.from({ length: height }, () => addElement(holder, "piece")) };
    });
    setVariables(this.tray, { spacing: STACK_WIDTH });
    this.shelve();
    new ResizeObserver(() => this.shelve()).observe(parent);
  }

  /** Tubes take as many shelves as makes them largest. Pegs stand on one base. */
  shelve() {
    const count = this.stacks.length;
    const { clientWidth, clientHeight } = this.parent;
    const ballSize = ({ cols, rows }) => Math.min(clientWidth / cols, clientHeight / rows);
    const layouts = (["tubes", "glasses"].includes(puzzle.holders) ? [1, 2, 3] : [1]).map(
      (shelves) => {
        const across = Math.ceil(count / shelves);
        return { across, cols: across * STACK_WIDTH, rows: shelves * STACK_HEIGHT };
      },
    );
    setVariables(this.tray, layouts.sort((a, b) => ballSize(b) - ballSize(a))[0]);
  }

  draw(position) {
    const lines = this.stacks.map(({ stack, places }, number) => {
      markNext(stack, null);
      places.forEach((place, level) => {
        paint(place, looks[position[number][level]]);
        setVariables(place, { width: puzzle.widths[position[number][level]] ?? 1 });
        markNext(place, null);
      });
      const balls = position[number].map((ball) => looks[ball].name).join(" ");
      return `${puzzle.names[number]}: ${balls || "empty"}`;
    });
    this.parent.setAttribute("aria-label", `From the bottom, ${lines.join("; ")}`);
  }
}

class StacksView {
  length = puzzle.moves.length;
  position = puzzle.start.map((stack) => [...stack]);
  step = 0;
  row = new StackRow(byId("position"));

  constructor() {
    byId("goal-caption").textContent = puzzle.goalCaption;
    new StackRow(byId("goal")).draw(puzzle.goal);
  }

  instruction(move) {
    return puzzle.moves[move][3];
  }

  show(step) {
    while (this.step < step) this.transfer(...this.played(this.step++, true));
    while (this.step > step) this.transfer(...this.played(--this.step, false));
    this.row.draw(this.position);
    if (step === this.length) return;
    const [from, to, count] = puzzle.moves[step];
    markNext(this.row.stacks[from].stack, "from");
    markNext(this.row.stacks[to].stack, "to");
    for (const place of this.placesAtTop(from, -count)) markNext(place, "lifted");
    for (const place of this.placesAtTop(to, count)) markNext(place, "landing");
  }

  played(move, isForward) {
    const [from, to, count] = puzzle.moves[move];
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

new Player(new StacksView()).start();
