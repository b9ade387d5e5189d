// The modal that the bot has opened, if any.
import { drawBlock } from "./blocks.js";
import { element, redraw } from "./dom.js";

export function showModal(dialog, view, act, close) {
  // Closing comes first, since the browser then gives the focus back to the button that opened the dialog.
  if (!view) dialog.close();
  redraw(dialog, view ? [[view, () => drawForm(view, act, close)]] : []);
  dialog.oncancel = close;
  if (view && !dialog.open) dialog.showModal();
}

function drawForm(view, act, close) {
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
    element("div", { className: "blocks" }, view.blocks.map((block) => drawBlock(block, {}, () => {})), errors),
    element(
      "footer",
      {},
      element("button", { type: "button", onclick: close }, view.close?.text ?? "Close"),
      view.submit && element("button", { className: "primary" }, view.submit.text),
    ),
  );
}
