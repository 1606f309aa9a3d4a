// Entering a problem by tapping. An editor changes its `problem` in place, and has:
//
//   advice            how to enter a position
//   reasons           for some statuses, words in place of the server's message
//   steppers, choice  the settings above the puzzle, as controls.js takes them
//   tools             the palette: each has an `id`, a `label`, and a `look` or a `sign`
//   isEmpty           nothing has been entered yet
//   scene(checked)    what to draw, given the server's latest scene; null if that is needed
//   selector          the things that can be tapped; `label` and `tap` take the index of one
//   clear()           starts again
//   dealing           the keys of a request for a random problem of this size
//
// A position holds the names of its pieces: rows of tiles, or stacks from the bottom.

import { setup } from "./server.js";
import { lookOf } from "./stage.js";

const COLOURS = setup.palette.map(([name]) => name);
const FEWEST_COLOURS = 12; // in the palette
const HIDDEN = "?";

const numbers = (count, first = 0) => Array.from({ length: count }, (_, index) => first + index);
const resized = (list, count, fill) => numbers(count).map((index) => list[index] ?? fill());
const isWithin = (value, { least, most }) => least <= value && value <= most;

class Editor {
  side = "start"; // or "goal"
  tool = null;
  picked = null;

  get tools() {
    return [];
  }

  /** A problem from an address that the editor cannot show is replaced by an empty one. */
  adopt(problem) {
    this.problem = problem;
    const fits = () => this.steppers.every((stepper) => isWithin(stepper.value, stepper));
    const isKept = Array.isArray(problem.start) && this.isWellFormed && fits();
    if (!isKept) this.problem = { puzzle: problem.puzzle, ...this.usualProblem };
    this.picked = null;
    return isKept;
  }

  get choice() {
    const choose = (side) => Object.assign(this, { side, picked: null });
    return { label: "Position", names: { start: "Start", goal: "Goal" }, value: this.side, choose };
  }

  get position() {
    return this.problem[this.side];
  }

  /** The position that is being edited is drawn large, and the other beside it. */
  scene(checked) {
    if (!checked || this.side === "start") return checked;
    return { ...checked, start: checked.goal, goal: checked.start, goalCaption: "start" };
  }
}

export class BoardEditor extends Editor {
  advice = "Tap two tiles to swap them, until they match your puzzle.";
  reasons = { unsolvable: "Two tiles may be swapped. Check them, and check the goal." };
  selector = ".piece";

  get usualProblem() {
    return { start: inOrder(4, 4), goal: "last" };
  }

  get isWellFormed() {
    const { start } = this.problem;
    return start.every((row) => row.length === start[0].length);
  }

  get shape() {
    return [this.problem.start.length, this.problem.start[0].length];
  }

  get steppers() {
    const [rows, cols] = this.shape;
    const range = { least: 2, most: 12 };
    return [
      { label: "rows", value: rows, ...range, choose: (value) => this.clear(value, cols) },
      { label: "columns", value: cols, ...range, choose: (value) => this.clear(rows, value) },
    ];
  }

  get dealing() {
    return { shape: this.shape, goal: this.problem.goal };
  }

  clear(rows = this.shape[0], cols = this.shape[1]) {
    const goal = Array.isArray(this.problem.goal) ? "last" : this.problem.goal;
    Object.assign(this.problem, { start: inOrder(rows, cols), goal });
    this.picked = null;
  }

  label(cell, shown) {
    return cellLabel(shown, cell);
  }

  /** A goal that has a name becomes the board that is shown, once two of its tiles are swapped. */
  tap(cell, shown) {
    const other = this.picked;
    this.picked = other === null ? cell : null;
    if (other === null || other === cell) return;
    const tiles = (Array.isArray(this.position) ? this.position : shown).flat();
    [tiles[cell], tiles[other]] = [tiles[other], tiles[cell]];
    this.problem[this.side] = inRows(tiles, ...this.shape);
  }
}

function inRows(tiles, rows, cols) {
  return numbers(rows).map((row) => tiles.slice(row * cols, (row + 1) * cols));
}

function inOrder(rows, cols) {
  return inRows([...numbers(rows * cols - 1, 1), 0].map(String), rows, cols);
}

export function cellLabel(board, cell) {
  const [row, col] = [Math.floor(cell / board[0].length), cell % board[0].length];
  const tile = board[row][col];
  return `Row ${row + 1}, column ${col + 1}: ${tile === "0" ? "blank" : tile}`;
}

/** Balls are painted from a palette. A tap above a stack's top adds a ball to it. */
class BallEditor extends Editor {
  selector = ".piece";
  tool = COLOURS[0];

  get positions() {
    const { start, goal } = this.problem;
    return Array.isArray(goal) ? [start, goal] : [start];
  }

  get isWellFormed() {
    const { capacity } = this.problem;
    const fits = (stack, index) => stack.length <= capacity[index];
    return (
      capacity?.every((height) => Number.isInteger(height) && height > 0) &&
      this.positions.every((stacks) => stacks.length === capacity.length && stacks.every(fits))
    );
  }

  get isEmpty() {
    return !this.positions.flat(2).length;
  }

  get steppers() {
    const { capacity } = this.problem;
    const height = Math.max(...capacity);
    return [
      {
        label: `${this.noun}s`,
        value: capacity.length,
        least: 2,
        most: this.mostStacks,
        choose: (count) => this.resize(resized(capacity, count, () => height)),
      },
      {
        label: "places",
        value: height,
        least: 1,
        most: this.mostPlaces,
        choose: (value) => this.resize(capacity.map(() => value)),
      },
    ];
  }

  resize(capacity) {
    this.problem.capacity = capacity;
    for (const stacks of this.positions) {
      const kept = capacity.map((height, index) => stacks[index]?.slice(0, height) ?? []);
      stacks.splice(0, Infinity, ...kept);
    }
  }

  clear() {
    for (const stack of this.positions.flat()) stack.length = 0;
  }

  get colours() {
    const offered = COLOURS.slice(0, Math.max(FEWEST_COLOURS, this.problem.capacity.length - 2));
    return [...new Set([...offered, ...this.positions.flat(2)])].filter((name) => name !== HIDDEN);
  }

  get tools() {
    const balls = this.position.flat();
    const paints = [...this.colours, ...this.extraPaints].map((name) => ({
      id: name,
      label: name === HIDDEN ? "hidden" : name,
      look: lookOf(name),
      count: balls.filter((ball) => ball === name).length,
    }));
    return [
      ...paints,
      { id: ":erase", label: "Erase a ball", sign: "erase" },
      { id: ":taller", label: `Make a ${this.noun} taller`, sign: "taller" },
      { id: ":shorter", label: `Make a ${this.noun} shorter`, sign: "shorter" },
    ];
  }

  /** The server has no scene of a problem that is only half entered, so this makes its own. */
  scene() {
    const names = [...new Set(this.positions.flat(2))];
    const [start, goal = start] = this.positions.map((stacks) =>
      stacks.map((stack) => stack.map((ball) => names.indexOf(ball))),
    );
    const { capacity: heights } = this.problem;
    const stands = { holders: this.holders, heights, names: numbers(heights.length, 1) };
    const pieces = { looks: names.map(lookOf), widths: [], spacing: 1.35 };
    const rest = { view: "stacks", start, goal, goalCaption: "goal", moves: [] };
    return super.scene({ ...stands, ...pieces, ...rest });
  }

  get places() {
    return this.problem.capacity.flatMap((height, stack) =>
      numbers(height).map((level) => [stack, level]),
    );
  }

  label(index) {
    const [stack, level] = this.places[index];
    return `${this.noun} ${stack + 1}, place ${level + 1}: ${this.position[stack][level] ?? "empty"}`;
  }

  tap(index) {
    const [number, level] = this.places[index];
    const [stack, capacity] = [this.position[number], [...this.problem.capacity]];
    const growth = { ":taller": 1, ":shorter": -1 }[this.tool];
    if (typeof growth === "number") {
      capacity[number] = Math.max(1, Math.min(this.mostPlaces, capacity[number] + growth));
      this.resize(capacity);
    } else if (this.tool === ":erase") stack.splice(Math.min(level, stack.length - 1), 1);
    else stack[Math.min(level, stack.length)] = this.tool;
  }
}

export class DangoEditor extends BallEditor {
  advice = "Choose a colour, and tap a skewer to add a ball. Then enter the goal.";
  noun = "skewer";
  holders = "skewers";
  extraPaints = [];
  mostStacks = 8;
  mostPlaces = 8;

  get usualProblem() {
    return { start: [[], [], []], goal: [[], [], []], capacity: [3, 3, 3] };
  }

  get isWellFormed() {
    return Array.isArray(this.problem.goal) && super.isWellFormed;
  }

  /** The balls of the start, or else balls in about two thirds of the places. */
  get dealing() {
    const { start, capacity } = this.problem;
    const count = this.places.length - Math.max(...capacity);
    const colours = Math.max(3, capacity.length);
    const usual = numbers(count).map((ball) => COLOURS[ball % colours]);
    return { balls: start.flat().length ? start.flat() : usual, skewers: start.length, capacity };
  }
}

export class TubesEditor extends BallEditor {
  advice = "Choose a colour, and tap a tube to add it. Use ? for a colour that is hidden.";
  noun = "tube";
  extraPaints = [HIDDEN];
  mostStacks = 24;
  mostPlaces = 12;

  get usualProblem() {
    return { start: resized([], 7, () => []), capacity: resized([], 7, () => 4), rules: "water" };
  }

  get isWellFormed() {
    return !this.problem.goal && super.isWellFormed;
  }

  get holders() {
    return this.problem.rules === "water" ? "glasses" : "tubes";
  }

  get reasons() {
    const tube = this.problem.start.findIndex((balls) => balls.at(-1) === HIDDEN) + 1;
    return { invalid: tube && `Paint the colour that shows at the top of tube ${tube}.` };
  }

  get hasHidden() {
    return this.problem.start.flat().includes(HIDDEN);
  }

  get choice() {
    const choose = (rules) => Object.assign(this.problem, { rules });
    const names = { water: "Water", ball: "Balls" };
    return { label: "Rules", names, value: this.problem.rules, choose };
  }

  get dealing() {
    const { capacity, rules } = this.problem;
    const spare = Math.min(2, capacity.length - 2);
    const colours = COLOURS.slice(0, capacity.length - spare);
    return { colours, spare, capacity: Math.max(...capacity), rules };
  }
}

/** A disc is chosen from the palette, and a tap puts it on a peg. Then the next is chosen. */
export class HanoiEditor extends Editor {
  advice = "Choose a disc, and tap the peg that it is on.";
  noun = "peg";
  selector = ".stack";

  get usualProblem() {
    return towers(4, 3);
  }

  get isWellFormed() {
    return Array.isArray(this.problem.goal);
  }

  get dealing() {
    return { discs: this.problem.start.flat().length, pegs: this.problem.start.length };
  }

  get steppers() {
    const { discs, pegs } = this.dealing;
    return [
      { label: "discs", value: discs, least: 1, most: 10, choose: (n) => this.clear(n, pegs) },
      { label: "pegs", value: pegs, least: 3, most: 6, choose: (n) => this.clear(discs, n) },
    ];
  }

  clear(discs = this.dealing.discs, pegs = this.dealing.pegs) {
    Object.assign(this.problem, towers(discs, pegs));
    this.tool = null;
  }

  get discs() {
    return this.problem.start.flat().sort(largestFirst);
  }

  get tools() {
    if (!this.discs.includes(this.tool)) this.tool = this.discs[0];
    const lookOfDisc = (disc) => this.looks?.find(([name]) => name === disc) ?? lookOf(disc);
    return this.discs.map((disc) => ({ id: disc, label: `disc ${disc}`, look: lookOfDisc(disc) }));
  }

  scene(checked) {
    this.looks = checked?.looks ?? this.looks;
    return super.scene(checked);
  }

  label(peg, shown) {
    return stackLabel(this.noun, shown, peg);
  }

  tap(peg) {
    const { discs, tool } = this;
    const others = this.position.map((stack) => stack.filter((disc) => disc !== tool));
    others[peg] = [...others[peg], tool].sort(largestFirst);
    this.problem[this.side] = others;
    this.tool = discs[discs.indexOf(tool) + 1];
  }
}

const largestFirst = (one, other) => other - one;

function towers(discs, pegs) {
  const start = resized([numbers(discs, 1).reverse().map(String)], pegs, () => []);
  return { start, goal: structuredClone(start).reverse() };
}

export function stackLabel(noun, stacks, index) {
  return `${noun} ${index + 1}: ${stacks[index].join(", ") || "empty"}`;
}
