// The message box. Each thread has its own draft, and "" is the thread of a new question.
import { postInOrder } from "./connection.js";

const form = document.getElementById("composer");
const scroller = document.getElementById("scroller");
const { text, files, mention } = form.elements;
const drafts = new Map();
let thread = "";
let asking = false;

const shownDraft = () => ({ text: text.value, files: [...files.files], mention: mention.checked });

function showDraft(draft = { text: "", files: [], mention: true }) {
  const chosen = new DataTransfer();
  for (const file of draft.files) chosen.items.add(file);
  [text.value, files.files, mention.checked] = [draft.text, chosen.files, draft.mention];
}

export function composeIn(next) {
  if (next === thread) return;
  drafts.set(thread, shownDraft());
  thread = next;
  showDraft(drafts.get(thread));
  document.getElementById("mention").hidden = !thread;
  text.placeholder = thread ? "Reply in the thread" : "Ask a question, in English or Chinese";
}

// Asks a new question and leaves the draft as it is.
export async function ask(question) {
  if (asking) return;
  asking = true;
  await send("", { text: question, files: [] });
  asking = false;
}

async function send(to, draft) {
  const body = new FormData();
  body.set("thread", to);
  body.set("text", draft.text);
  if (draft.mention) body.set("mention", "on");
  for (const file of draft.files) body.append("files", file);
  const sent = await postInOrder("/page/send", body);
  if (sent && thread === to && !form.hidden) {
    location.hash = sent.thread;
    scroller.scrollTop = scroller.scrollHeight;
  }
  return sent;
}

// Puts an unsent message before whatever has been written in its thread since.
function giveBack(to, unsent) {
  drafts.set(thread, shownDraft());
  const since = drafts.get(to);
  const words = [unsent.text, since.text].filter(Boolean).join("\n");
  drafts.set(to, { ...unsent, text: words, files: [...unsent.files, ...since.files] });
  if (to === thread) showDraft(drafts.get(to));
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const [to, draft] = [thread, shownDraft()];
  if (!draft.text.trim() && !draft.files.length) return;
  showDraft({ ...draft, text: "", files: [] });
  if (!(await send(to, draft))) giveBack(to, draft);
};

text.onkeydown = (event) => {
  // In Chinese input, Enter first confirms the characters being composed.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
