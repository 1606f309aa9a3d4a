// Small controls, and the line of status below the puzzle.

import { addElement, byId } from "./pieces.js";

const FLAGS = / \(--[^)]*\)|; raise time_limit.*/g; // advice for the command line

export function addButton(parent, text, onPress) {
  const button = Object.assign(addElement(parent, "", "button"), { type: "button" });
  button.textContent = text;
  button.addEventListener("click", onPress);
  return button;
}

/** Unlike a disabled button, such a button keeps the keyboard's focus. */
export function setEnabled(button, isEnabled) {
  button.setAttribute("aria-disabled", !isEnabled);
}

export function onPress(id, action) {
  byId(id).addEventListener("click", () => {
    if (byId(id).getAttribute("aria-disabled") !== "true") action();
  });
}

/** A row of buttons, of which one is chosen. `names` has the text for each value. */
export function addChoice(parent, { label, names, value, choose }) {
  const group = addElement(parent, "choice");
  group.setAttribute("role", "group");
  group.setAttribute("aria-label", label);
  for (const [each, name] of Object.entries(names)) {
    addButton(group, name, () => choose(each)).setAttribute("aria-pressed", each === value);
  }
}

/** A number between two buttons that change it. */
export function addStepper(parent, { label, value, least, most, choose }) {
  const group = addElement(parent, "stepper");
  const addStep = (sign, word, wanted) => {
    const isAllowed = least <= wanted && wanted <= most;
    const button = addButton(group, sign, () => isAllowed && choose(wanted));
    button.setAttribute("aria-label", `${word} ${label}`);
    setEnabled(button, isAllowed);
  };
  addStep("\u2212", "Fewer", value - 1);
  const shown = addElement(group, "", "span");
  addElement(shown, "", "b").textContent = value;
  shown.append(label);
  addStep("+", "More", value + 1);
}

/** Fills an element anew. The keyboard's focus stays on the button in the same place. */
export function refill(parent, fill) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  parent.replaceChildren();
  fill(parent);
  buttons()[focused]?.focus();
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function sentence(message) {
  return message.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** `tone` is "good", "bad" or "". The detail may be a message of the server's. */
export function say(headline, detail = "", tone = "") {
  byId("headline").textContent = headline;
  byId("detail").textContent = sentence(detail.replace(FLAGS, ""));
  byId("status").dataset.tone = tone;
}
