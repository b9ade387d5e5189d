// The server streams the whole workspace after each change. The address's fragment says which part is on show.
import { drawBlocks } from "./blocks.js";
import { element, redraw } from "./dom.js";
import { drawMessage } from "./message.js";
import { showModal } from "./modal.js";
import { drawText, names } from "./mrkdwn.js";

const byId = (id) => document.getElementById(id);
const composer = byId("composer");
const articles = new Map();
let workspace = null;
let awaitingReply = false;
let lastRequest = Promise.resolve();

function complain(problem) {
  Object.assign(byId("problem"), { textContent: problem, hidden: !problem });
}

// One request at a time, so that a pick reaches Slack before the click that follows it.
function post(path, body) {
  lastRequest = lastRequest.then(async () => {
    try {
      const response = await fetch(path, { method: "POST", body });
      complain(response.ok ? "" : await response.text());
      return response.ok ? await response.json() : null;
    } catch {
      complain("That was not sent: the sandbox does not answer.");
    }
  });
  return lastRequest;
}

function act(action) {
  awaitingReply = true;
  return post("/page/act", JSON.stringify(action));
}

const currentThread = () => workspace?.threads.find((thread) => `#${thread.ts}` === location.hash);

function draw() {
  if (!workspace) return;
  const thread = currentThread();
  const view = thread ? "thread" : location.hash === "#home" ? "home" : "welcome";
  for (const id of ["welcome", "thread", "home"]) byId(id).hidden = id !== view;
  composer.hidden = view === "home";
  byId("mention").hidden = !thread;
  composer.elements.text.placeholder = thread ? "Reply in the thread" : "Ask a question, in English or Chinese";
  byId("banner").textContent = workspace.banner;
  redraw(byId("examples"), workspace.examples, () => workspace.examples.map(drawExample));
  redraw(byId("home"), workspace.home, () => drawBlocks(workspace.home?.blocks ?? []));
  drawNavigation(view === "welcome" ? "" : location.hash);
  if (thread) drawThread(thread);
  showModal(byId("modal"), workspace.modal, act);
}

function drawExample(question) {
  const onclick = () => {
    composer.elements.text.value = question;
    composer.requestSubmit();
  };
  return element("button", { type: "button", onclick }, question);
}

function drawNavigation(current) {
  const roots = workspace.threads.map((thread) => thread.messages[0].body).reverse();
  redraw(byId("threads"), roots, () =>
    roots.map(({ ts, text }) => {
      const words = element("span", {}, drawText({ type: "mrkdwn", text: text.replace(/^<@\w+> +/, "") }));
      return element("a", { href: `#${ts}` }, words.textContent || "A file");
    }),
  );
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === current ? "page" : null;
}

function drawThread({ messages }) {
  const [scroller, list] = [byId("scroller"), byId("thread")];
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  const shown = messages.map((message) => {
    const { ts } = message.body;
    if (!articles.has(ts)) articles.set(ts, element("article"));
    redraw(articles.get(ts), [message.body, message.reactions], () => drawMessage(message, act));
    return articles.get(ts);
  });
  const switched = list.firstChild !== shown[0];
  if (switched) list.replaceChildren();
  const added = shown.filter((article) => !article.isConnected);
  list.append(...added);
  if (atEnd || switched || (awaitingReply && added.length)) scroller.scrollTop = scroller.scrollHeight;
  if (added.length) awaitingReply = false;
}

composer.onsubmit = async (event) => {
  event.preventDefault();
  const { text, files } = composer.elements;
  if (!text.value.trim() && !files.files.length) return;
  const form = new FormData(composer);
  form.set("thread", currentThread()?.ts ?? "");
  text.value = files.value = "";
  const sent = await post("/page/send", form);
  if (!sent) return void (text.value ||= form.get("text"));
  location.hash = sent.thread;
  byId("scroller").scrollTop = byId("scroller").scrollHeight;
};

composer.elements.text.onkeydown = (event) => {
  // In Chinese input, Enter first confirms the characters being composed.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
};

function navigate() {
  if (location.hash === "#home") act({ type: "home" });
  draw();
}

const stream = new EventSource("/page/stream");
stream.onopen = () => complain("");
stream.onerror = () => complain("The sandbox has stopped. Start it again with: footnote sandbox");
stream.onmessage = (event) => {
  workspace = JSON.parse(event.data);
  Object.assign(names, workspace.names);
  draw();
};
addEventListener("hashchange", navigate);
navigate();
