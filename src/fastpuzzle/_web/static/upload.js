// The dialog that solves a file. _web/upload.py describes the lines that the server sends.

import { addButton, addChoice, count, onPress, refill, sentence } from "./controls.js";
import { addElement, byId } from "./pieces.js";
import { post, setup } from "./server.js";

let file = null;
let puzzle = null;
let running = new AbortController();

/** `names` has the text for each puzzle, and `current` gives the one that the page shows. */
export function offerUpload(names, current) {
  const choosePuzzle = (value) => {
    puzzle = value;
    const choose = (each) => {
      choosePuzzle(each);
      solve();
    };
    const choice = { label: "Puzzle of the file", names, value, choose };
    refill(byId("file-puzzles"), (parent) => addChoice(parent, choice));
    showOptions();
  };
  const open = () => {
    if (byId("upload").open) return;
    if (puzzle !== current()) choosePuzzle(current());
    byId("upload").showModal();
  };
  const take = ([chosen]) => {
    if (!chosen) return;
    file = chosen;
    open();
    solve();
  };
  onPress("open-upload", open);
  onPress("choose-file", () => byId("file").click());
  onPress("stop-file", () => running.abort(new Error("stopped")));
  byId("file").addEventListener("change", ({ target }) => {
    take(target.files);
    target.value = ""; // so that the same file can be chosen again
  });
  byId("file-options").addEventListener("submit", (event) => {
    event.preventDefault();
    solve();
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer.files);
  });
}

/** The fields are named as the flags are, since the server's messages name those. */
function showOptions() {
  const form = byId("file-options");
  form.replaceChildren();
  for (const [name, schema] of Object.entries(setup.fileOptions[puzzle])) {
    const label = addElement(form, "", "label");
    label.textContent = name.replaceAll("_", "-");
    label.title = schema.description;
    const values = schema.enum ?? (schema.type?.includes("boolean") && ["yes", "no"]);
    const field = Object.assign(addElement(label, "", values ? "select" : "input"), { name });
    if (values) field.append(...["", ...values].map((value) => new Option(value)));
  }
  addButton(form, "Solve with these options").type = "submit";
}

async function solve() {
  if (!file) return;
  running.abort();
  running = new AbortController();
  const [own, pieces] = [running, []];
  const progress = { rows: 0 };
  byId("file-name").textContent = file.name;
  report("Solving the file\u2026", { isRunning: true });
  byId("progress").removeAttribute("value");
  try {
    await readReply(own.signal, pieces, progress);
    report(progress.summary, { pieces });
  } catch (error) {
    if (own !== running) return;
    const kept = progress.rows ? " The download has the rows that were finished." : "";
    report(sentence(error.message) + kept, { pieces: kept && pieces, hasFailed: true });
    byId("more").open ||= !kept && !own.signal.aborted;
  }
}

async function readReply(signal, pieces, progress) {
  if (file.size > setup.maxFileBytes) {
    const limit = `${setup.maxFileBytes / 1e6} MB`;
    throw new Error(`the page takes files of up to ${limit}; use fastpuzzle ${puzzle} batch`);
  }
  const chosen = [...new FormData(byId("file-options"))].filter(([, value]) => value);
  byId("progress").max = (await file.text()).split("\n").length; // an estimate of the rows
  const response = await post(`${puzzle}/file?${new URLSearchParams(chosen)}`, file, signal);
  for await (const { csv, rows, summary, message } of eventsOf(response)) {
    signal.throwIfAborted();
    if (message) throw new Error(message);
    if (csv) pieces.push(csv);
    if (rows) {
      byId("progress").value = progress.rows = rows;
      byId("file-status").textContent = `${count(rows, "row")} done\u2026`;
    }
    progress.summary = summary;
  }
  if (!progress.summary) throw new Error("the connection was lost");
}

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function report(text, { isRunning = false, hasFailed = false, pieces = null }) {
  byId("file-status").textContent = text;
  byId("file-status").dataset.tone = hasFailed ? "bad" : "";
  byId("progress").hidden = byId("stop-file").hidden = !isRunning;
  const link = byId("download");
  URL.revokeObjectURL(link.href);
  link.hidden = !pieces;
  if (!pieces) return;
  link.href = URL.createObjectURL(new Blob(pieces, { type: "text/csv" }));
  link.download = `${file.name.replace(/\.\w+$/, "")}-${hasFailed ? "unfinished" : "solved"}.csv`;
}
