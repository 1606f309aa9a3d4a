// The view of a sliding puzzle. Its scene has:
//
//   cols, start, goal   the boards in reading order, as indices into `looks`; 0 is the blank,
//                       and the last is any tile
//   steps               the blank's steps, as U, D, L and R
//   pushes              whether steps in one direction make one move
//
// A board too large to read is shown through a window that follows the blank.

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

const LONGEST_WHOLE_SIDE = 12;
const WINDOW_SIDE = 10;
const WINDOW_MARGIN = 1; // cells that are kept in sight around the blank
const HOME_RGB = 0x17853b;
const ASTRAY_RGB = 0xf2b84b;

// For each step of the blank: where the tile goes, and where the blank goes.
const STEPS = {
  U: { way: "down", x: 0, y: -1 },
  D: { way: "up", x: 0, y: 1 },
  L: { way: "right", x: -1, y: 0 },
  R: { way: "left", x: 1, y: 0 },
};
const STEP_OF_KEY = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };

/** The rows, or the columns, that the window shows. */
class Span {
  first = 0;

  constructor(side) {
    this.side = side;
    this.size = side > LONGEST_WHOLE_SIDE ? WINDOW_SIDE : side;
  }

  has(index, margin = 0) {
    return index >= this.first + margin && index < this.first + this.size - margin;
  }

  centreOn(index) {
    this.moveBy(index - (this.size >> 1) - this.first);
  }

  moveBy(cells) {
    this.first = Math.max(0, Math.min(this.side - this.size, this.first + cells));
  }

  follow(index) {
    if (!this.has(index, WINDOW_MARGIN)) this.centreOn(index);
  }

  toString() {
    return `${this.first + 1}\u2013${this.first + this.size}`;
  }
}

/** The cells of a board that are in the window of a view. */
class Tray {
  constructor(parent, view) {
    const { down, across } = view;
    const tray = newTray(parent, "board");
    setVariables(tray, { rows: down.size, cols: across.size });
    this.places = Array.from({ length: down.size * across.size }, () => addElement(tray, "piece"));
    this.parent = parent;
    this.view = view;
  }

  placeOf(cell) {
    const { down, across } = this.view;
    const [row, col] = [Math.floor(cell / across.side), cell % across.side];
    if (!down.has(row) || !across.has(col)) return undefined;
    return this.places[(row - down.first) * across.size + col - across.first];
  }

  draw(tiles) {
    const { down, across, looks } = this.view;
    const names = this.places.map((place, index) => {
      const row = down.first + Math.floor(index / across.size);
      const tile = tiles[row * across.side + across.first + (index % across.size)];
      paint(place, tile ? looks[tile] : undefined);
      markNext(place, null);
      return (tile ? looks[tile].name : "blank") + ((index + 1) % across.size ? "" : ";");
    });
    this.parent.setAttribute("aria-label", names.join(" "));
  }
}

/** The whole board at a pixel a tile: dark where it is home, and dimmed outside the window. */
class Overview {
  constructor(view) {
    const { down, across } = view;
    const [rows, cols] = [down.side, across.side];
    const canvas = Object.assign(document.querySelector("canvas"), { width: cols, height: rows });
    setVariables(canvas, { rows, cols });
    canvas.onclick = ({ offsetX, offsetY }) => {
      down.centreOn(Math.floor((offsetY / canvas.clientHeight) * rows));
      across.centreOn(Math.floor((offsetX / canvas.clientWidth) * cols));
      view.draw();
    };
    canvas.onkeydown = (event) => {
      const step = STEPS[STEP_OF_KEY[event.key]];
      if (!step) return;
      event.preventDefault();
      down.moveBy((step.y * WINDOW_SIDE) / 2);
      across.moveBy((step.x * WINDOW_SIDE) / 2);
      view.draw();
    };
    this.view = view;
    this.context = canvas.getContext("2d");
    this.image = this.context.createImageData(cols, rows);
    byId("overview").hidden = false;
  }

  draw(tiles) {
    const { down, across, looks, scene } = this.view;
    const pixels = new DataView(this.image.data.buffer);
    tiles.forEach((tile, cell) => {
      const isInSight = down.has(Math.floor(cell / scene.cols)) && across.has(cell % scene.cols);
      const wanted = looks[scene.goal[cell]];
      const isHome = wanted === looks.at(-1) || wanted.name === looks[tile].name;
      pixels.setUint32(4 * cell, (isHome ? HOME_RGB : ASTRAY_RGB) * 256 + (isInSight ? 255 : 120));
    });
    this.context.putImageData(this.image, 0, 0);
    byId("window").textContent = `rows ${down}\ncolumns ${across}`;
  }
}

export class BoardView {
  taken = 0; // steps
  firstSteps = []; // of each move, and then the number of steps

  constructor(scene) {
    const { cols, start, steps, pushes } = scene;
    this.scene = scene;
    this.looks = looksOf(scene);
    this.tiles = Uint16Array.from(start);
    this.blank = start.indexOf(0);
    this.down = new Span(start.length / cols);
    this.across = new Span(cols);
    this.position = new Tray(byId("position"), this);
    this.goal = new Tray(byId("goal"), this);
    this.overview = this.position.places.length < start.length ? new Overview(this) : null;
    for (let step = 0; step <= steps.length; step++) {
      if (!pushes || !step || steps[step] !== steps[step - 1]) this.firstSteps.push(step);
    }
    this.length = this.firstSteps.length - 1;
  }

  /** The position that is shown, as rows of the tiles' names. */
  get names() {
    const { down, across, looks, tiles } = this;
    const row = (number) => [...tiles.subarray(number * across.side, (number + 1) * across.side)];
    return Array.from({ length: down.side }, (_, at) => row(at).map((tile) => looks[tile].name));
  }

  /** What the number of the blank's cell gains by this step. */
  gain(step) {
    const { x, y } = STEPS[this.scene.steps[step]];
    return y * this.scene.cols + x;
  }

  /** Its direction, and how many tiles it takes. */
  move(move) {
    const first = this.firstSteps[move];
    const count = this.firstSteps[move + 1] - first;
    return { ...STEPS[this.scene.steps[first]], gain: this.gain(first), count };
  }

  instruction(move) {
    const { way, gain, count } = this.move(move);
    const { name } = this.looks[this.tiles[this.blank + count * gain]];
    return count > 1 ? `push ${name} ${way} (${count} tiles)` : `slide ${name} ${way}`;
  }

  show(step) {
    const wanted = this.firstSteps[step];
    while (this.taken < wanted) this.shift(this.gain(this.taken++));
    while (this.taken > wanted) this.shift(-this.gain(--this.taken));
    this.next = step < this.length ? this.move(step) : { count: 0 };
    this.down.follow(Math.floor(this.blank / this.scene.cols));
    this.across.follow(this.blank % this.scene.cols);
    this.draw();
  }

  shift(gain) {
    this.tiles[this.blank] = this.tiles[this.blank + gain];
    this.blank += gain;
    this.tiles[this.blank] = 0;
  }

  draw() {
    this.position.draw(this.tiles);
    this.goal.draw(this.scene.goal);
    this.overview?.draw(this.tiles);
    const { way, gain, count } = this.next;
    for (const place of this.placesFromBlank(gain, count)) markNext(place, way);
  }

  glide(move, isForward, milliseconds) {
    const { gain, count, x, y } = this.move(move);
    const sign = isForward ? 1 : -1;
    for (const place of this.placesFromBlank(-sign * gain, count)) {
      glide(place, [[sign * x * place.offsetWidth, sign * y * place.offsetHeight]], milliseconds);
    }
  }

  placesFromBlank(gain, count) {
    const cells = Array.from({ length: count }, (_, index) => this.blank + (index + 1) * gain);
    return cells.map((cell) => this.position.placeOf(cell)).filter(Boolean);
  }
}
