// The controls. They know no puzzle, only a view of one, which has:
//
//   scene               what it shows
//   names               the position that is shown, by the names of its pieces
//   length              the number of moves
//   instruction(move)   that move in words, while it is the next
//   show(step)          draws the position after so many moves, and marks the next
//   glide(move, isForward, milliseconds)   animates the move that led to what is shown
//
// The scene's `mistakes` have a remark for the index of each move that was a mistake.

import { addElement, byId, setVariables } from "./pieces.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 30, 100, 1000, 10000]; // moves a second
const USUAL_SPEED = 1;
const FASTEST_GLIDING = 8;
const LONGEST_GLIDE = 320; // milliseconds
const LONGEST_FRAME = 250; // milliseconds, so that a hidden tab takes no leap when it returns
const SHORTEST_SWIPE = 40; // pixels
const PAGE = 10; // moves
const POSITION_INPUTS = ["slider", "step"];

const numeral = (number) => number.toLocaleString("en");

export class Player {
  step = 0;
  frame = null; // the animation frame that is awaited, while playing
  listening = new AbortController();

  constructor(view) {
    this.view = view;
    this.mistakes = view.scene.mistakes;
    for (const id of ["speed", "marks"]) byId(id).replaceChildren();
    this.stillness = matchMedia("(prefers-reduced-motion: reduce)");
    for (const speed of SPEEDS) {
      if (speed > FASTEST_GLIDING && speed * 3 > view.length) break;
      byId("speed").add(new Option(`${numeral(speed)}/s`, speed, false, speed === USUAL_SPEED));
    }
    for (const id of POSITION_INPUTS) byId(id).max = view.length;
    setVariables(byId("step"), { digits: String(view.length).length });
  }

  get speed() {
    return Number(byId("speed").value);
  }

  get isPlaying() {
    return this.frame !== null;
  }

  /** With `resumes`, it begins at the step where this scene was last left. */
  start(resumes) {
    this.on(byId("back"), "click", () => this.move(-1));
    this.on(byId("next"), "click", () => this.move(1));
    this.on(byId("play"), "click", () => this.toggle());
    const follow = ({ target }) => this.move(Math.round(target.value) - this.step);
    this.on(byId("slider"), "input", follow);
    this.on(byId("step"), "change", follow);
    this.on(byId("step"), "focus", () => this.pause());
    this.on(window, "keydown", (event) => this.onKey(event));
    this.followSwipes(byId("position"));
    // Or Space would press the button that was clicked last.
    this.on(window, "click", ({ detail, target }) => detail && target.closest("button")?.blur());
    this.markMistakes();
    this.goTo(0);
    this.keepPlace(resumes);
  }

  /** Leaves the controls to another player. */
  stop() {
    this.pause();
    this.listening.abort();
  }

  on(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.listening.signal });
  }

  markMistakes() {
    const steps = Object.keys(this.mistakes).map(Number);
    byId("review").hidden = !steps.length;
    for (const step of steps) {
      setVariables(addElement(byId("marks"), "mark"), { at: step / this.view.length });
    }
    this.on(byId("next-mistake"), "click", () => {
      this.move((steps.find((step) => step > this.step) ?? steps[0]) - this.step);
    });
  }

  /** Across a reload, which a phone may do unasked. A frame in a notebook has no storage. */
  keepPlace(resumes) {
    let storage;
    try {
      storage = sessionStorage;
    } catch {
      return;
    }
    let hash = 0;
    const text = JSON.stringify(this.view.scene);
    for (const letter of text) hash = (hash * 31 + letter.charCodeAt(0)) | 0;
    const key = `fastpuzzle ${hash}`;
    if (resumes) this.goTo(Number(storage.getItem(key)) || 0);
    const save = () => storage.setItem(key, this.step);
    this.on(document, "visibilitychange", save);
    this.listening.signal.addEventListener("abort", save);
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.closest("select, canvas, dialog")) return; // which have keys of their own
    if (event.target.id === "step") {
      if (event.key === "Enter") event.target.blur();
      return;
    }
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageUp: -PAGE,
      PageDown: PAGE,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    if (moves) this.move(moves);
    else if (event.key === " " && !event.target.closest("button")) this.toggle();
    else return;
    event.preventDefault();
  }

  /** A tap or a swipe to the left goes on, and a swipe to the right goes back. */
  followSwipes(surface) {
    let origin = null;
    this.on(surface, "pointerdown", (event) => {
      origin = event.isPrimary && event.button === 0 ? event : null;
    });
    this.on(surface, "pointerup", (event) => {
      if (origin?.pointerId !== event.pointerId) return;
      const [across, down] = [event.clientX - origin.clientX, event.clientY - origin.clientY];
      origin = null;
      if (Math.abs(down) < Math.max(SHORTEST_SWIPE, Math.abs(across))) {
        this.move(across > SHORTEST_SWIPE ? -1 : 1);
      }
    });
  }

  /** By the user's hand, which stops the playing. */
  move(moves) {
    this.pause();
    this.goTo(this.step + moves);
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  play() {
    let owed = 1; // moves
    if (this.step === this.view.length) {
      this.goTo(0);
      owed = 0;
    }
    let before = null;
    const onFrame = (now) => {
      owed += (Math.min(now - (before ?? now), LONGEST_FRAME) * this.speed) / 1000;
      before = now;
      this.frame = requestAnimationFrame(onFrame);
      if (owed >= 1) this.goTo(this.step + Math.floor(owed));
      owed %= 1;
      if (this.step === this.view.length) this.pause();
    };
    this.frame = requestAnimationFrame(onFrame);
    this.showPlaying();
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.showPlaying();
  }

  showPlaying() {
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    byId("instruction").setAttribute("aria-live", this.isPlaying ? "off" : "polite");
  }

  goTo(wanted) {
    const { view, step: before } = this;
    const step = Math.max(0, Math.min(view.length, wanted));
    const isLast = step === view.length;
    this.step = step;
    for (const animation of document.getAnimations()) animation.cancel();
    view.show(step);
    const speed = this.isPlaying ? this.speed : USUAL_SPEED;
    if (Math.abs(step - before) === 1 && speed <= FASTEST_GLIDING && !this.stillness.matches) {
      view.glide(Math.min(step, before), step > before, Math.min(LONGEST_GLIDE, 800 / speed));
    }
    byId("counter").textContent = `of ${numeral(view.length)} made${isLast ? "" : "; next:"}`;
    byId("instruction").textContent = isLast ? "done" : view.instruction(step);
    byId("mistake").textContent = step in this.mistakes ? `This ${this.mistakes[step]}` : "";
    for (const id of POSITION_INPUTS) byId(id).value = step;
    byId("back").setAttribute("aria-disabled", step === 0);
    byId("next").setAttribute("aria-disabled", isLast);
  }
}
