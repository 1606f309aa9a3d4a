// The page. It shows one problem in one of four modes: edit, solve, play or review.

import { readAddress, writeAddress } from "./address.js";
import { addChoice, count, onPress, refill, say, setEnabled } from "./controls.js";
import { edit } from "./editing.js";
import { BoardEditor, DangoEditor, HanoiEditor, TubesEditor } from "./editors.js";
import { Game } from "./game.js";
import { hasPhoto, usePhoto } from "./photo.js";
import { byId } from "./pieces.js";
import { Player } from "./player.js";
import { ask } from "./server.js";
import * as stage from "./stage.js";
import { offerUpload } from "./upload.js";

const NAMES = { slide: "Tiles", tubes: "Tubes", dango: "Dango", hanoi: "Hanoi" };
const EDITORS = {
  slide: new BoardEditor(),
  tubes: new TubesEditor(),
  dango: new DangoEditor(),
  hanoi: new HanoiEditor(),
};
const MODES = {
  edit: () => edit(editor, update),
  play: () => game.show(),
  solve: (isNewStep) => follow(editor.hasHidden ? "advise" : "solve", !isNewStep),
  review: (isNewStep) => follow("review", !isNewStep),
};
const PATIENCE = 300; // milliseconds, after which the page says that it is waiting

let editor, mode, game, player;

/** Runs a task that asks the server, and says what went wrong. */
async function attempt(task) {
  const timer = setTimeout(() => say("Searching\u2026"), PATIENCE);
  try {
    await task();
  } catch (error) {
    if (error.name !== "AbortError") say("That did not work.", error.message, "bad");
  } finally {
    clearTimeout(timer);
  }
}

/** Shows the problem as it now stands, and puts it into the address. */
function update(isNewStep = false) {
  const write = (isNew) =>
    writeAddress({ problem: editor.problem, mode, moves: game.moves }, isNew);
  write(isNewStep);
  return attempt(async () => {
    await MODES[mode](isNewStep);
    if (mode === "play") write(false); // without any move that was illegal
  });
}

function enter(wanted, moves = [], isNewStep = true) {
  const { puzzle } = editor.problem;
  player?.stop();
  [mode, player] = [wanted, null];
  if (game?.moves !== moves) game = new Game(editor.problem, moves, editor.noun, update);
  Object.assign(document.body.dataset, { mode, puzzle, following: false });
  const choice = { label: "Puzzle", names: NAMES, value: puzzle, choose: choosePuzzle };
  refill(byId("puzzles"), (parent) => addChoice(parent, choice));
  setEnabled(byId("different"), false);
  stage.clear();
  say("");
  return update(isNewStep);
}

/** Each puzzle keeps what was entered for it. */
function choosePuzzle(puzzle) {
  editor = EDITORS[puzzle];
  if (!editor.problem) editor.adopt({ puzzle });
  enter("edit");
}

async function openAddress() {
  const { problem, mode: wanted, moves } = readAddress();
  const puzzle = Object.hasOwn(EDITORS, problem.puzzle) ? problem.puzzle : "slide";
  editor = EDITORS[puzzle];
  const isKept = editor.adopt({ ...problem, puzzle });
  const isEditing = !isKept || !Object.hasOwn(MODES, wanted) || wanted === "edit";
  await enter(isEditing ? "edit" : wanted, isEditing ? [] : moves, false);
  if (problem.start && !isKept) say("This page cannot show the position in that link.", "", "bad");
}

/** Shows the server's moves, or the user's, in the player. */
async function follow(verb, resumes) {
  const { scene, status, message } = await ask(verb, { ...editor.problem, moves: game.moves });
  if (!scene) {
    return say(status === "unsolvable" ? "This has no solution." : "No answer.", message, "bad");
  }
  player = new Player(stage.show(scene));
  player.start(resumes);
  document.querySelector("h1").textContent = count(player.view.length, "move");
  Object.assign(byId("standing"), { textContent: scene.standing, className: status });
  byId("different").textContent =
    verb === "advise" ? "Enter what shows now" : "Mine looks different";
  setEnabled(byId("different"), true);
  document.body.dataset.following = true;
  say("");
  byId("position").focus({ preventScroll: true });
}

/** Makes a position the start. Its pieces get the names that the editors use. */
function startFrom({ start, goal, capacity }) {
  const named = (position) => position.map((line) => line.map(String));
  const { problem } = editor;
  problem.start = named(start);
  if (Array.isArray(problem.goal) && goal) problem.goal = named(goal);
  if (Number.isInteger(capacity)) problem.capacity = start.map(() => capacity);
  Object.assign(editor, { side: "start", picked: null });
}

async function deal() {
  const { problem, message } = await ask("deal", {
    puzzle: editor.problem.puzzle,
    ...editor.dealing,
  });
  if (!problem) return say("No problem could be dealt.", message, "bad");
  startFrom(problem);
  enter("play");
}

async function changePhoto(file) {
  await usePhoto(file).catch(() => Promise.reject(new Error("this browser cannot show that file")));
  update();
}

onPress("clear", () => {
  editor.side = "start";
  editor.clear();
  update(true);
});
onPress("deal", () => attempt(deal));
onPress("start-game", () => enter("play"));
onPress("solve", () => enter("solve"));
onPress("edit", () => enter("edit"));
onPress("different", () => {
  startFrom({ start: player.view.names });
  enter("edit");
});
onPress("undo", () => game.undo());
onPress("hint", () => attempt(() => game.hint()));
onPress("start-review", () => enter("review", game.moves));
onPress("resume", () => enter("play", game.moves));
onPress("photo", () => (hasPhoto() ? changePhoto(null) : byId("photo-file").click()));
byId("photo-file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  target.value = ""; // so that the same file can be chosen again
  if (file) attempt(() => changePhoto(file));
});
byId("goal-name").addEventListener("change", ({ target }) => {
  editor.problem.goal = target.value;
  update();
});
addEventListener("popstate", openAddress);
offerUpload(NAMES, () => editor.problem.puzzle);
openAddress();
