// Talking to the sandbox, and saying so when that fails.
const problem = document.getElementById("problem");
const RETRY_MILLISECONDS = 2000;
let lastRequest = Promise.resolve();

function complain(text) {
  Object.assign(problem, { textContent: text, hidden: !text });
}

// Gives the answer, or null after a failure.
export async function post(path, body) {
  try {
    const response = await fetch(path, { method: "POST", body });
    complain(response.ok ? "" : await response.text());
    return response.ok ? await response.json() : null;
  } catch {
    complain("That was not sent: the sandbox does not answer.");
    return null;
  }
}

// One request at a time, so that a pick reaches Slack before the click that follows it.
export function postInOrder(path, body) {
  lastRequest = lastRequest.then(() => post(path, body));
  return lastRequest;
}

// A browser allows six HTTP connections to a host for all its tabs together. WebSockets do not count towards them.
export function watchWorkspace(onchange) {
  const socket = new WebSocket(`ws://${location.host}/page/socket`);
  socket.onopen = () => complain("");
  socket.onmessage = (event) => onchange(JSON.parse(event.data));
  socket.onclose = () => {
    complain("The sandbox has stopped. Start it again with: footnote sandbox");
    setTimeout(watchWorkspace, RETRY_MILLISECONDS, onchange);
  };
}
