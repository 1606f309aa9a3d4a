// The mode in which the user plays. The server makes each move, or says why it is illegal.

import { count, say, setEnabled } from "./controls.js";
import { cellLabel, stackLabel } from "./editors.js";
import { byId } from "./pieces.js";
import { ask } from "./server.js";
import * as stage from "./stage.js";

const GLIDE = 140; // milliseconds
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Game {
  route = null; // the latest hint's solution, so that hints never go round in circles
  picked = null; // the stack that the next move takes from

  /** `moves` is changed in place, and then `onChange` is called. */
  constructor(problem, moves, noun, onChange) {
    Object.assign(this, { problem, moves, noun, onChange });
  }

  show() {
    this.shown = this.check();
    return this.shown;
  }

  async check() {
    const { status, message, scene } = await ask("check", { ...this.problem, moves: this.moves });
    if (!scene) throw new Error(message);
    const view = stage.show(scene);
    this.moves.splice(view.length, 1); // an illegal move
    if (this.moves.length > view.length) return this.check(); // quick taps have followed it
    const hasMoved = view.length > this.shownMoves;
    this.shownMoves = view.length;
    view.show(view.length);
    if (hasMoved && !stillness.matches) view.glide(view.length - 1, true, GLIDE);
    if (status !== "solved") this.makePlayable(view);
    for (const id of ["undo", "start-review"]) setEnabled(byId(id), view.length > 0);
    this.isOver = ["solved", "unsolvable"].includes(status);
    setEnabled(byId("hint"), !this.isOver);
    const made = count(view.length, "move");
    if (status === "solved") say(`Solved in ${made}!`, "Review shows how well you played.", "good");
    else if (status === "unsolvable") say("You can no longer win.", "Undo a move.", "bad");
    else if (status === "illegal") say("That move is not allowed.", message, "bad");
    else if (view.length) say(`${made} so far.`);
    else say("Your turn.", this.advice);
  }

  get advice() {
    if (!this.noun) return "Tap a tile to slide it.";
    return `Tap the ${this.noun} to take from, and then the one to move to.`;
  }

  makePlayable({ names }) {
    if (!this.noun) {
      const slide = (cell) => names.flat()[cell] !== "0" && this.play(names.flat()[cell]);
      stage.makeTappable(".piece", (cell) => cellLabel(names, cell), slide);
      return;
    }
    const tap = (stack) => {
      const from = this.picked;
      this.picked = from === null ? stack : null;
      stage.markPicked(this.picked);
      if (from !== null && from !== stack) this.play([from, stack]);
    };
    stage.makeTappable(".stack", (stack) => stackLabel(this.noun, names, stack), tap);
    stage.markPicked(this.picked);
  }

  play(move) {
    this.moves.push(move);
    this.onChange();
  }

  undo() {
    this.picked = null;
    this.moves.pop();
    this.onChange();
  }

  async hint() {
    await this.shown;
    if (this.isOver) return;
    const { puzzle, ...problem } = this.problem;
    const previous = this.route && { ...problem, ...this.route };
    const reply = await ask("solve", { ...this.problem, moves: this.moves, previous });
    if (!reply.scene) return say("There is no hint.", reply.message, "bad");
    this.route = reply.route;
    const view = stage.show(reply.scene);
    this.makePlayable(view);
    const left = `${reply.status === "optimal" ? "" : "at most "}${count(view.length, "move")}`;
    say(`Hint: ${view.instruction(0)}.`, `You need ${left} from here`);
  }
}
