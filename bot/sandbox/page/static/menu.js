// A menu that acts only on a click, Enter or Space. A closed <select> would also act on each arrow key.
import { element } from "./dom.js";

export function drawMenu(label, options, pick) {
  const items = options.map((option) => {
    const onclick = () => {
      close();
      pick(option.value);
    };
    return element("button", { type: "button", role: "menuitem", tabIndex: -1, onclick }, option.text.text);
  });
  // Safari does not focus a button that is clicked, so the menu would lose the focus and close before the click.
  const onmousedown = (event) => event.preventDefault();
  const list = element("div", { role: "menu", ariaLabel: label, hidden: true }, items);
  const onclick = () => (list.hidden ? focusItem(0) : close());
  const opener = element("button", { type: "button", ariaHasPopup: "menu", ariaExpanded: "false", onclick }, label);

  function show(open) {
    list.hidden = !open;
    opener.ariaExpanded = String(open);
  }

  function close() {
    opener.focus();
    show(false);
  }

  function focusItem(at) {
    show(true);
    items.at(at % items.length).focus();
    list.scrollIntoView({ block: "nearest" });
  }

  function onkeydown(event) {
    const at = items.indexOf(event.target);
    if (event.key === "ArrowDown") focusItem(at + 1);
    else if (event.key === "ArrowUp") focusItem(Math.max(at, 0) - 1);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  }

  const menu = element("div", { className: "menu", onkeydown, onmousedown }, opener, list);
  menu.addEventListener("focusout", (event) => menu.contains(event.relatedTarget) || show(false));
  return menu;
}
