// The Block Kit that the bot uses, as DOM nodes. `values` is Slack's `state.values`; `act` hears each click and pick.
import { element } from "./dom.js";
import { drawMenu } from "./menu.js";
import { drawText } from "./mrkdwn.js";

// The parts for `redraw`. A block's id is left out of its data, since Slack makes up a new one at each update.
export function blockParts(blocks, values = {}, act = () => {}) {
  return blocks.map(({ block_id, ...block }) => {
    const shownPicks = Object.values(values[block_id] ?? {}).filter(({ type }) => type === "radio_buttons");
    return [[block, shownPicks], () => drawBlock(block, values[block_id], act)];
  });
}

export function drawBlock(block, values, act) {
  const control = (spec) => {
    const report = (type, value) => act({ type, value, action_id: spec.action_id });
    return CONTROLS[spec.type](spec, report, values?.[spec.action_id]);
  };
  return element("div", { className: `block ${block.type}` }, BLOCKS[block.type](block, control));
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
  context_actions: (block, control) => block.elements.map(control),
  input: (block, control) => element("label", {}, text(block.label, "div", "label"), control(block.element)),
};

const CONTROLS = {
  button(spec, report) {
    const onclick = () => report("click", spec.value);
    return element("button", { type: "button", className: spec.style ?? "", onclick }, drawText(spec.text));
  },
  feedback_buttons(spec, report) {
    const buttons = Object.entries({ "👍": spec.positive_button, "👎": spec.negative_button }).map(([icon, side]) => {
      const onclick = async ({ currentTarget }) => {
        if (!(await report("click", side.value))) return;
        for (const button of buttons) button.ariaPressed = String(button === currentTarget);
      };
      const ariaLabel = side.accessibility_label ?? side.text.text;
      return element("button", { type: "button", ariaLabel, ariaPressed: "false", onclick }, `${icon} ${side.text.text}`);
    });
    return element("div", { className: "feedback" }, buttons);
  },
  radio_buttons(spec, report, state) {
    const name = crypto.randomUUID();
    const choices = spec.options.map((option) => {
      const { value } = option;
      const checked = value === state?.selected_option?.value;
      const radio = element("input", { type: "radio", name, value, checked, onchange: () => report("pick", value) });
      return element("label", {}, radio, element("span", {}, text(option.text), text(option.description, "div", "hint")));
    });
    return element("div", { className: "choices", role: "radiogroup" }, choices);
  },
  static_select(spec, report) {
    return drawMenu(spec.placeholder?.text ?? "Select", spec.options, (value) => report("pick", value));
  },
  plain_text_input: (spec) =>
    element("textarea", { name: spec.action_id, placeholder: spec.placeholder?.text ?? "" }),
};
