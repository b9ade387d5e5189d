// Strings become text nodes, so nothing that the bot sends is ever parsed as HTML.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const drawnFrom = new WeakMap();

// Leaves a node alone while its data is unchanged, which keeps its focus, selection and open menus.
export function redraw(node, data, draw) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(node) === key) return;
  drawnFrom.set(node, key);
  node.replaceChildren(...draw().flat().filter(Boolean));
}
