// The server sends the whole workspace after each change. The address's fragment says which part is on show.
import { blockParts } from "./blocks.js";
import { ask, composeIn } from "./composer.js";
import { post, postInOrder, watchWorkspace } from "./connection.js";
import { element, redraw } from "./dom.js";
import { drawArticle, fillArticle } from "./message.js";
import { showModal } from "./modal.js";
import { drawText, names } from "./mrkdwn.js";

const byId = (id) => document.getElementById(id);
let workspace = null;
let awaitingReply = false;
// This tab's last click since it navigated. Only the dialog which that click opened is shown.
let lastClick = null;
const home = { openedFor: null, opening: false };

const act = (action) => postInOrder("/page/act", JSON.stringify(action));

async function actOnMessage(action) {
  awaitingReply = true;
  const click = (lastClick = {});
  const answer = await act(action);
  click.trigger = answer?.trigger;
  draw();
  return answer;
}

const ownModal = () => (workspace?.modal && workspace.modal_trigger === lastClick?.trigger ? workspace.modal : null);

function closeModal() {
  if (ownModal()) act({ type: "close" });
  lastClick = null;
  draw();
}

function draw() {
  if (!workspace) return;
  const thread = workspace.threads.find(({ ts }) => `#${ts}` === location.hash);
  const view = thread ? "thread" : location.hash === "#home" ? "home" : "welcome";
  for (const id of ["welcome", "thread", "home"]) byId(id).hidden = id !== view;
  byId("composer").hidden = view === "home";
  composeIn(thread?.ts ?? "");
  redraw(byId("banner"), [[workspace.banner, () => element("summary", {}, workspace.banner)]]);
  redraw(byId("examples"), workspace.examples.map((question) => [question, () => drawExample(question)]));
  redraw(byId("home"), blockParts(workspace.home?.blocks ?? []));
  drawNavigation(view === "welcome" ? "" : location.hash);
  if (thread) drawThread(thread);
  if (view === "home") refreshHome();
  showModal(byId("modal"), ownModal(), act, closeModal);
}

// The bot publishes its Home tab only when it is opened, so it is opened again whenever a thread changes.
async function refreshHome() {
  const threads = JSON.stringify(workspace.threads);
  if (home.opening || home.openedFor === threads) return;
  Object.assign(home, { openedFor: threads, opening: true });
  await post("/page/act", JSON.stringify({ type: "home" }));
  home.opening = false;
  draw();
}

const drawExample = (question) => element("button", { type: "button", onclick: () => ask(question) }, question);

function drawNavigation(current) {
  const roots = workspace.threads.map((thread) => thread.messages[0].body).reverse();
  redraw(byId("threads"), roots.map((root) => [root, () => drawThreadLink(root)]));
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === current ? "page" : null;
}

function drawThreadLink({ ts, text }) {
  const words = element("span", {}, drawText({ type: "mrkdwn", text: text.replace(/^<@\w+> +/, "") }));
  return element("a", { href: `#${ts}` }, words.textContent || "A file");
}

function drawThread({ messages }) {
  const [scroller, list] = [byId("scroller"), byId("thread")];
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  const [first, last] = [list.firstChild, list.lastChild];
  redraw(list, messages.map(({ body }) => [body.ts, () => drawArticle(body)]));
  messages.forEach((message, at) => fillArticle(list.children[at], message, workspace.shortcuts, actOnMessage));
  const [switched, added] = [list.firstChild !== first, list.lastChild !== last];
  if (atEnd || switched || (awaitingReply && added)) scroller.scrollTop = scroller.scrollHeight;
  if (switched) document.querySelector("nav [aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  if (added) awaitingReply = false;
}

// The second half of a double click would press the button again, or another that has just taken its place.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", () => {
  home.openedFor = null;
  closeModal();
});
watchWorkspace((changed) => {
  workspace = changed;
  Object.assign(names, workspace.names);
  draw();
});
