// Asking the server. _web/page.py describes its verbs.

let latest = new AbortController();

export const setup = await (await fetch("page/setup.json")).json();

/** Posts a body. A refusal becomes an error that has the server's message. */
export async function post(path, body, signal) {
  let response;
  try {
    response = await fetch(`page/${path}`, { method: "POST", body, signal });
  } catch (error) {
    throw signal.aborted ? error : new Error("The server does not answer. Is it still running?");
  }
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** Only the latest question matters. An earlier one is cancelled, and throws an AbortError. */
export async function ask(verb, { puzzle, ...request }) {
  cancel();
  const { signal } = latest;
  const reply = await (await post(`${puzzle}/${verb}`, JSON.stringify(request), signal)).json();
  signal.throwIfAborted();
  return reply;
}

export function cancel() {
  latest.abort();
  latest = new AbortController();
}
