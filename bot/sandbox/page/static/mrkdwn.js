// Slack's text objects, as DOM nodes.
import { element } from "./dom.js";

export const names = {};

const TAGS = { "*": "strong", _: "em", "~": "s", "`": "code" };
// As in Slack, a marker that touches a letter is no marker, and Chinese characters are letters.
const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>|(?<![\p{L}\p{N}])([*_~`])(?=\S)((?:<[^<>]*>|[^<\n])+?)(?<=\S)\3(?![\p{L}\p{N}])/gu;

export function drawText(object) {
  return object.type === "plain_text" ? [object.text] : inline(object.text);
}

function link(address, label) {
  if (!/^(https?|mailto):/i.test(address) || !URL.canParse(address)) return element("span", {}, label);
  const { hostname, pathname, hash } = new URL(address);
  const thread = hostname === "127.0.0.1" && pathname.match(/^\/archives\/\w+\/p(\d+)(\d{6})$/);
  if (thread) return element("a", { href: `#${thread[1]}.${thread[2]}` }, label);
  // The sample pages are nowhere on the web, so the sandbox shows them itself.
  const href = hostname.endsWith(".example") ? `/page/sources/${hostname}${pathname}${hash}` : address;
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, label);
}

function inline(text) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, target, label, marker, inner] = match;
    nodes.push(unescaped(text.slice(end, match.index)));
    if (target) nodes.push(special(target, label));
    else nodes.push(element(TAGS[marker], {}, marker === "`" ? unescaped(inner) : inline(inner)));
    end = match.index + whole.length;
  }
  return [...nodes, unescaped(text.slice(end))];
}

function special(target, label) {
  if (!"@#!".includes(target[0])) return link(unescaped(target), unescaped(label ?? target));
  const name = label ?? names[target.slice(1)] ?? target.slice(1);
  return element("span", { className: "mention" }, (target[0] === "#" ? "#" : "@") + name);
}

function unescaped(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
