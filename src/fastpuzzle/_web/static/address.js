// The address holds all that the page shows, so a link shares it and a reload keeps it:
//
//   #puzzle=dango&start=red,white//green&goal=red/white/green&capacity=3,3,3&mode=play&moves=0,1
//
// A browser never sends this part of an address to the server.

const toText = (rows) => rows.map((row) => [row].flat().join(",")).join("/");
const toRows = (text) => text.split("/").map((row) => (row ? row.split(",") : []));

/** Returns the problem, the mode and the moves. A part that the address lacks is undefined. */
export function readAddress() {
  const { puzzle, start, goal, capacity, rules, mode, moves } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  const problem = {
    puzzle,
    start: start && toRows(start),
    goal: goal?.includes("/") ? toRows(goal) : goal,
    capacity: capacity?.split(",").map(Number),
    rules,
  };
  const toMove = (move) => (move.length > 1 ? move.map(Number) : move[0]);
  return { problem, mode, moves: moves ? toRows(moves).map(toMove) : [] };
}

/** With `isNewStep`, the browser's Back button returns to the address before. */
export function writeAddress({ problem, mode, moves }, isNewStep) {
  const { puzzle, start, goal, capacity, rules } = problem;
  const parts = {
    puzzle,
    start: toText(start),
    goal: Array.isArray(goal) ? toText(goal) : goal,
    capacity: capacity?.join(","),
    rules,
    mode: mode !== "edit" && mode,
    moves: toText(moves),
  };
  const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
  const hash = `#${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
  try {
    history[isNewStep ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // Safari allows only so many changes in a row. The next change writes the whole address.
  }
}
