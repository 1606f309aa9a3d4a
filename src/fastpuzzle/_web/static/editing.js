// The mode in which a problem is entered. The server checks it after every change.

import { addButton, addChoice, addStepper, refill, say, setEnabled } from "./controls.js";
import { hasPhoto } from "./photo.js";
import { addElement, byId, looksOf, paint } from "./pieces.js";
import { ask, cancel } from "./server.js";
import * as stage from "./stage.js";

const HEADLINES = {
  solvable: ["Ready to solve.", "good"],
  advised: ["Ready to solve, as far as the colours show.", "good"],
  solved: ["This is the goal.", ""],
  undecided: ["Ready to try.", ""],
  unsolvable: ["This has no solution.", "bad"],
  invalid: ["Not ready yet.", ""],
  limit: ["This is too large.", "bad"],
};

/**
 * Shows the editor's problem. `onChange` is called whenever the user has changed something. It is
 * given true if pieces may have been lost, so that the browser's Back button can restore them.
 */
export async function edit(editor, onChange) {
  const changing = (change, mayLose) => (value) => {
    change(value);
    onChange(mayLose);
  };
  let drawn = null;
  const draw = (checked) => {
    const scene = editor.scene(checked);
    if (scene && JSON.stringify(scene) !== drawn) {
      const shown = stage.show(scene, checked?.goal).names;
      const tap = changing((index) => editor.tap(index, shown));
      stage.makeTappable(editor.selector, (index) => editor.label(index, shown), tap);
      drawn = JSON.stringify(scene);
    }
    if (editor.problem.puzzle === "slide") stage.markPicked(editor.picked);
    showPalette(editor);
    return scene;
  };
  showSettings(editor, changing);
  draw(null);
  if (editor.isEmpty) {
    cancel();
    return report(editor, { status: "empty" });
  }
  const reply = await ask(editor.hasHidden ? "advise" : "check", { ...editor.problem, moves: [] });
  if (!draw(reply.scene)) stage.clear();
  report(editor, reply);
}

function report(editor, { status, message }) {
  const [headline, tone] = HEADLINES[status] ?? ["", ""];
  const reason = editor.reasons?.[status] || message;
  say(headline, reason || editor.advice, tone);
  setEnabled(byId("solve"), ["solvable", "advised", "undecided"].includes(status));
  setEnabled(byId("start-game"), ["solvable", "undecided"].includes(status));
}

function showSettings(editor, changing) {
  const wired = (control, mayLose) => ({ ...control, choose: changing(control.choose, mayLose) });
  refill(byId("settings"), (parent) => {
    for (const stepper of editor.steppers) addStepper(parent, wired(stepper, true));
    addChoice(parent, wired(editor.choice));
  });
  const { puzzle, goal = "last" } = editor.problem;
  byId("board-tools").hidden = puzzle !== "slide";
  byId("goal-name").value = Array.isArray(goal) ? "" : goal;
  byId("photo").textContent = hasPhoto() ? "Remove the photo" : "Use a photo";
}

/** The buttons are replaced only when they change, as a tap may be under way on one. */
function showPalette(editor) {
  const { tools } = editor;
  const state = JSON.stringify([editor.problem.puzzle, editor.tool, tools]);
  if (byId("palette").dataset.state === state) return;
  byId("palette").dataset.state = state;
  refill(byId("palette"), (parent) => {
    for (const { id, label, look, sign, count } of tools) {
      const button = addButton(parent, sign ?? "", () => {
        editor.tool = id;
        showPalette(editor);
      });
      button.title = label;
      button.setAttribute("aria-label", count ? `${label}, ${count} so far` : label);
      button.setAttribute("aria-pressed", id === editor.tool);
      if (look) paint(addElement(button, "piece"), looksOf({ looks: [look] })[0]);
      if (count) addElement(button, "count").textContent = count;
    }
  });
}
