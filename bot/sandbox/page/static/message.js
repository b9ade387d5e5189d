// One message of a thread: who sent it, its blocks, its files and its reactions.
import { blockParts } from "./blocks.js";
import { element, redraw } from "./dom.js";
import { drawMenu } from "./menu.js";
import { drawText, names } from "./mrkdwn.js";

const EMOJI = {
  "+1": "👍",
  thumbsup: "👍",
  eyes: "👀",
  heart: "❤️",
  ok_hand: "👌",
  pray: "🙏",
  raised_hands: "🙌",
  slightly_smiling_face: "🙂",
  tada: "🎉",
  wave: "👋",
  white_check_mark: "✅",
};

export function drawArticle({ user, bot_id }) {
  const avatar = element("div", { className: bot_id ? "avatar bot" : "avatar", ariaHidden: "true" }, names[user][0]);
  return element("article", {}, avatar, element("div", { className: "content" }));
}

export function fillArticle(article, { body, ephemeral, reactions, values }, shortcuts, act) {
  const drawWords = () => element("div", { className: "text" }, drawText({ type: "mrkdwn", text: body.text }));
  const content = body.blocks
    ? blockParts(body.blocks, values, (action) => act({ ...action, ts: body.ts }))
    : [[{ text: body.text }, drawWords]];
  redraw(article.lastChild, [
    ["byline", () => drawByline(body, ephemeral, !ephemeral && drawShortcuts(body, shortcuts, act))],
    ...content,
    ...(body.files ?? []).map((file) => [file, () => drawFile(file)]),
    [reactions, () => element("div", { className: "reactions" }, reactions.map(drawReaction))],
  ]);
}

function drawShortcuts({ ts }, shortcuts, act) {
  const options = Object.entries(shortcuts).map(([value, text]) => ({ value, text: { text } }));
  return drawMenu("More actions", options, (value) => act({ type: "shortcut", ts, value }));
}

function drawByline({ user, bot_id, ts }, ephemeral, menu) {
  const time = new Date(ts * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  return element(
    "header",
    {},
    element("strong", {}, names[user]),
    bot_id && element("span", { className: "badge" }, "APP"),
    element("small", {}, time, ephemeral && " · Only visible to you"),
    menu,
  );
}

function drawReaction(name) {
  return element("span", { title: `Footnote reacted with :${name}:` }, EMOJI[name] ?? `:${name}:`, " 1");
}

function drawFile(file) {
  return element(
    "a",
    { className: "file", href: `/page/files/${file.id}/${encodeURIComponent(file.name)}`, target: "_blank" },
    element("span", { className: "kind" }, file.filetype),
    element("span", { className: "name" }, file.name),
    element("small", {}, `${Math.ceil(file.size / 1000)} kB`),
  );
}
