// Strings become text nodes, so nothing that the bot sends is ever parsed as HTML.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const drawnFrom = new WeakMap();

// Gives `parent` one child for each `[data, draw]`. A child whose data is unchanged is not touched, which keeps its
// focus, selection and open menu, and a click that has begun on it.
export function redraw(parent, parts) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  const unused = new Set(parent.children);
  const children = parts.map(([data, draw]) => {
    const key = JSON.stringify(data);
    const child = [...unused].find((old) => drawnFrom.get(old) === key) ?? draw();
    unused.delete(child);
    drawnFrom.set(child, key);
    return child;
  });
  for (const old of unused) old.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at]));
  if (focused && focused !== document.activeElement) focusTwin(parent, focused);
}

function focusTwin(parent, control) {
  const same = (other) => ["textContent", "value", "href"].every((name) => other[name] === control[name]);
  [...parent.querySelectorAll(control.localName)].find(same)?.focus({ preventScroll: true });
}
