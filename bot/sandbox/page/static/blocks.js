// The Block Kit that the bot uses, as DOM nodes. `values` is Slack's `state.values`; `act` hears each click and pick.
import { element } from "./dom.js";
import { drawText } from "./mrkdwn.js";

export function drawBlocks(blocks, values = {}, act = () => {}) {
  return blocks.map((block) => {
    const control = (spec) => {
      const report = (type, value) => act({ type, value, action_id: spec.action_id });
      return CONTROLS[spec.type](spec, report, values[block.block_id]?.[spec.action_id]);
    };
    return element("div", { className: `block ${block.type}` }, BLOCKS[block.type](block, control));
  });
}

const text = (object, tag = "div", className = "text") => object && element(tag, { className }, drawText(object));

const BLOCKS = {
  header: (block) => text(block.text, "h3"),
  divider: () => element("hr"),
  section: (block) => text(block.text),
  context: (block) => block.elements.map((item) => text(item)),
  table(block) {
    const cell = (tag) => (it, at) => {
      const { align = "left", is_wrapped } = block.column_settings?.[at] ?? {};
      return element(tag, { className: `${align} ${is_wrapped ? "wrapped" : ""}` }, it.text);
    };
    return element("table", {}, block.rows.map((row, at) => element("tr", {}, row.map(cell(at ? "td" : "th")))));
  },
  actions: (block, control) => block.elements.map(control),
  input: (block, control) => element("label", {}, text(block.label, "div", "label"), control(block.element)),
};

const CONTROLS = {
  button(spec, report) {
    const onclick = () => report("click", spec.value);
    return element("button", { type: "button", className: spec.style ?? "", onclick }, drawText(spec.text));
  },
  radio_buttons(spec, report, state) {
    const name = crypto.randomUUID();
    const choices = spec.options.map((option) => {
      const checked = option.value === state?.selected_option?.value;
      const radio = element("input", { type: "radio", name, checked, onchange: () => report("pick", option.value) });
      return element("label", {}, radio, element("span", {}, text(option.text), text(option.description, "div", "hint")));
    });
    return element("div", { className: "choices", role: "radiogroup" }, choices);
  },
  static_select(spec, report) {
    const prompt = element("option", { value: "", hidden: true }, spec.placeholder.text);
    const options = spec.options.map((option) => element("option", { value: option.value }, option.text.text));
    const onchange = ({ target }) => {
      report("pick", target.value);
      target.value = "";
    };
    return element("select", { ariaLabel: spec.placeholder.text, onchange }, prompt, options);
  },
  plain_text_input: (spec) => element("textarea", { name: spec.action_id, placeholder: spec.placeholder.text }),
};
