// One message of a thread: who sent it, its blocks, its files and its reactions.
import { drawBlocks } from "./blocks.js";
import { element } from "./dom.js";
import { drawText, names } from "./mrkdwn.js";

const EMOJI = { eyes: "👀" };

export function drawMessage({ body, ephemeral, reactions, values }, act) {
  const name = names[body.user];
  const time = new Date(body.ts * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const byline = element(
    "header",
    {},
    element("strong", {}, name),
    body.bot_id && element("span", { className: "badge" }, "APP"),
    element("small", {}, time, ephemeral && " · Only visible to you"),
  );
  const content = body.blocks
    ? drawBlocks(body.blocks, values, (action) => act({ ...action, ts: body.ts }))
    : element("div", { className: "text" }, drawText({ type: "mrkdwn", text: body.text }));
  return [
    element("div", { className: body.bot_id ? "avatar bot" : "avatar", ariaHidden: "true" }, name[0]),
    element(
      "div",
      { className: "content" },
      byline,
      content,
      (body.files ?? []).map(drawFile),
      reactions.map((reaction) => element("div", { className: "reaction" }, EMOJI[reaction] ?? reaction, " 1")),
    ),
  ];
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
