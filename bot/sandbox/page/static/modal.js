// The modal that the bot has opened, if any.
import { drawBlocks } from "./blocks.js";
import { element, redraw } from "./dom.js";

export function showModal(dialog, view, act) {
  redraw(dialog, view, () => (view ? [drawForm(view, act)] : []));
  dialog.oncancel = () => act({ type: "close" });
  if (!view) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

function drawForm(view, act) {
  const errors = element("p", { className: "errors", role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const texts = Object.fromEntries(new FormData(event.target));
    errors.textContent = Object.values((await act({ type: "submit", texts }))?.errors ?? {}).join(" ");
  };
  return element(
    "form",
    { onsubmit },
    element("h2", { id: "modal-title" }, view.title.text),
    element("div", { className: "blocks" }, drawBlocks(view.blocks), errors),
    element(
      "footer",
      {},
      element("button", { type: "button", onclick: () => act({ type: "close" }) }, view.close?.text ?? "Close"),
      view.submit && element("button", { className: "primary" }, view.submit.text),
    ),
  );
}
