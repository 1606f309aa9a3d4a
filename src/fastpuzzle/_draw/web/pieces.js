// What every view draws with. Users' labels only ever become text nodes.

const LONGEST_MARK = 12;

export const byId = (id) => document.getElementById(id);

/** A scene lists each look as [name, mark, colour, ink]. The colour is any CSS background. */
export function looksOf(scene) {
  return scene.looks.map(([name, mark, colour, ink]) => ({ name, mark, colour, ink }));
}

export function addElement(parent, className, tag = "div") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/** Replaces what an element holds with a new tray, and returns that tray. */
export function newTray(parent, className) {
  parent.replaceChildren();
  return addElement(parent, `tray ${className}`);
}

export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, value);
  }
}

/** Sets or clears what the styles show of the next move. */
export function markNext(element, role) {
  if (role) element.dataset.next = role;
  else delete element.dataset.next;
}

/** Makes a place show a piece, or nothing if `look` is undefined. */
export function paint(place, look) {
  if (place.look === look) return;
  place.look = look;
  const letters = [...(look?.mark ?? "")];
  if (letters.length > LONGEST_MARK) letters.splice(LONGEST_MARK - 1, Infinity, "\u2026");
  const width = letters.reduce((sum, letter) => sum + (letter < "\u2e80" ? 1 : 1.6), 0);
  place.textContent = letters.join("");
  place.title = look?.name ?? "";
  setVariables(place, {
    colour: look?.colour ?? "none",
    mark: look?.ink ?? "none",
    "type-size": Math.min(0.46, 1.2 / width),
  });
}

/** Brings a piece to where it is drawn, by way of these offsets from there, in pixels. */
export function glide(place, offsets, milliseconds) {
  const frames = [...offsets, [0, 0]].map(([x, y]) => ({ translate: `${x}px ${y}px`, zIndex: 2 }));
  place.animate(frames, { duration: milliseconds, easing: "ease-in-out" });
}
