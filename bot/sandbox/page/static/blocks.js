// Block Kit, as DOM nodes. `values` is Slack's `state.values`, and `act` is told of each click, pick and typed text.
import { element } from "./dom.js";
import { drawText, link } from "./mrkdwn.js";

export function drawBlocks(blocks, values = {}, act = () => {}) {
  return blocks.map((block) => {
    const control = (spec) => {
      const report = (type, value) => act({ type, value, block_id: block.block_id, action_id: spec.action_id });
      return CONTROLS[spec.type](spec, values[block.block_id]?.[spec.action_id] ?? {}, report);
    };
    return element("div", { className: `block ${block.type}` }, BLOCKS[block.type](block, control));
  });
}

const text = (object, tag = "div", className = "text") => object && element(tag, { className }, drawText(object));

const BLOCKS = {
  header: (block) => text(block.text, "h3"),
  divider: () => element("hr"),
  context: (block) => block.elements.map((item) => text(item)),
  actions: (block, control) => block.elements.map(control),
  section: (block, control) => [
    element(
      "div",
      { className: "body" },
      text(block.text),
      block.fields && element("div", { className: "fields" }, block.fields.map((field) => text(field))),
    ),
    block.accessory && control(block.accessory),
  ],
  input: (block, control) => [
    text(block.label, "div", "label"),
    Object.assign(control(block.element), { ariaLabel: block.label.text }),
    text(block.hint, "div", "hint"),
  ],
};

const CONTROLS = {
  button(spec, _, report) {
    if (spec.url) return Object.assign(link(spec.url, drawText(spec.text)), { className: "button" });
    const onclick = () => (!spec.confirm || confirm(spec.confirm.text.text)) && report("click", spec.value);
    return element("button", { type: "button", className: spec.style ?? "", onclick }, drawText(spec.text));
  },
  radio_buttons: (spec, state, report) => ticks("radio", spec, [state.selected_option], report),
  checkboxes: (spec, state, report) => ticks("checkbox", spec, state.selected_options ?? [], report),
  static_select: (spec, state, report) => menu(spec, spec.placeholder?.text ?? "Select", state.selected_option, report),
  overflow: (spec, _, report) => menu(spec, "⋯", null, report),
  plain_text_input: (spec, state, report) =>
    element(spec.multiline ? "textarea" : "input", {
      name: spec.action_id,
      value: state.value ?? spec.initial_value ?? "",
      placeholder: spec.placeholder?.text ?? "",
      onchange: (event) => report("fill", event.target.value),
    }),
};

function ticks(type, spec, chosen, report) {
  const name = crypto.randomUUID();
  const choices = spec.options.map((option) => {
    const checked = chosen.some((one) => one?.value === option.value);
    const tick = element("input", { type, name, checked, onchange: () => report("pick", option.value) });
    return element("label", {}, tick, element("span", {}, text(option.text), text(option.description, "div", "hint")));
  });
  return element("div", { className: "ticks", role: "group" }, choices);
}

function menu(spec, prompt, chosen, report) {
  const options = spec.options.map(({ text, value }) =>
    element("option", { value, selected: value === chosen?.value }, text.text),
  );
  const onchange = ({ target }) => {
    report("pick", target.value);
    if (spec.type === "overflow") target.value = "";
  };
  const first = element("option", { value: "", hidden: true }, prompt);
  return element("select", { className: spec.type, ariaLabel: prompt, onchange }, first, options);
}
