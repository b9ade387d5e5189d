// Slack's text objects, as DOM nodes.
import { element } from "./dom.js";

export const names = {};

const EMOJI = { eyes: "👀", white_check_mark: "✅", warning: "⚠️", "+1": "👍" };
const TAGS = { "*": "strong", _: "em", "~": "s", "`": "code" };
// As in Slack, a marker that touches a letter is no marker, and Chinese characters are letters.
const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>|(?<![\p{L}\p{N}])([*_~`])(?=\S)((?:<[^<>]*>|[^<\n])+?)(?<=\S)\3(?![\p{L}\p{N}])/gu;

export function withEmoji(text) {
  return text.replace(/:([a-z0-9_+-]+):/g, (code, name) => (Object.hasOwn(EMOJI, name) ? EMOJI[name] : code));
}

export function drawText(object) {
  if (object.type === "plain_text") return [object.emoji === false ? object.text : withEmoji(object.text)];
  return object.text.split(/((?:^(?:>|&gt;).*\n?)+)/m).flatMap((part, index) =>
    index % 2 ? element("blockquote", {}, inline(part.replace(/^(>|&gt;) ?/gm, ""))) : inline(part),
  );
}

export function link(address, label) {
  const { origin, pathname } = URL.canParse(address) ? new URL(address) : {};
  const permalink = pathname?.match(/^\/archives\/\w+\/p(\d+)(\d{6})$/);
  if (permalink && /^http:\/\/127\.0\.0\.1:/.test(origin)) {
    return element("a", { href: `#${permalink[1]}.${permalink[2]}` }, label);
  }
  if (!/^(https?|mailto):/i.test(address)) return element("span", {}, label);
  return element("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, label);
}

function inline(text) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, target, label, marker, inner] = match;
    nodes.push(literal(text.slice(end, match.index)));
    if (target) nodes.push(special(target, label));
    else nodes.push(element(TAGS[marker], {}, marker === "`" ? unescaped(inner) : inline(inner)));
    end = match.index + whole.length;
  }
  return [...nodes, literal(text.slice(end))];
}

function special(target, label) {
  if (target.startsWith("!date^")) return literal(label ?? "");
  if (!"@#!".includes(target[0])) return link(unescaped(target), unescaped(label ?? target));
  const name = label ?? names[target.slice(1)] ?? target.slice(1);
  return element("span", { className: "mention" }, (target[0] === "#" ? "#" : "@") + name);
}

function literal(text) {
  return withEmoji(unescaped(text));
}

function unescaped(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
