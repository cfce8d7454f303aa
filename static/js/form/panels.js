// A choice never hides in a closed panel: the panel opens when a draft comes back, and one that
// the user closes lists its choices in its summary. What no control holds has `data-choice`.
// A long list of tick boxes has `data-counted`, with what they are, and is only counted.
import { element } from "../dom.js";
import { controlsIn, isBox, isChanged } from "./draft.js";

/** @param {HTMLElement} root */
export function openChosenPanels(root) {
  for (const panel of root.querySelectorAll("details")) panel.open ||= choicesIn(panel).length > 0;
}

/** @param {HTMLElement} root */
export function summarisePanels(root) {
  for (const panel of root.querySelectorAll("details")) {
    const summary = panel.querySelector("summary");
    const note =
      summary.querySelector(".panel-choices") ?? summary.appendChild(element("span.panel-choices"));
    note.textContent = choicesIn(panel).join(" · ");
  }
}

/** @param {Element} control Its label's own words, without explanations and options. */
export function labelOf(control) {
  const label = /** @type {HTMLElement} */ (control.closest("label")?.cloneNode(true));
  for (const part of label?.querySelectorAll("small, select, textarea") ?? []) part.remove();
  return label?.textContent.trim() ?? control.ariaLabel ?? "";
}

/** @param {HTMLDetailsElement} panel */
function choicesIn(panel) {
  const isInUse = (/** @type {Element} */ node) => !node.closest("[hidden]");
  const changed = controlsIn(panel).filter((each) => isChanged(each) && isInUse(each));
  const counted = panel.querySelector("[data-counted]")?.getAttribute("data-counted");
  if (counted && changed.length) {
    const boxes = controlsIn(panel).filter(isBox);
    return [`${boxes.filter((box) => box.checked).length} of ${boxes.length} ${counted}`];
  }
  const others = [...panel.querySelectorAll("[data-choice]")].filter(isInUse);
  return [...others.map((each) => each.getAttribute("data-choice")), ...changed.flatMap(describe)];
}

/**
 * @param {import("./draft.js").Control} control
 * @returns {string | string[]}
 */
function describe(control) {
  const label = labelOf(control);
  if (control instanceof HTMLSelectElement) return `${label}: ${control.selectedOptions[0].text}`;
  if (!isBox(control)) return `${label}: ${control.value}`;
  if (control.checked) return label;
  return control.type === "radio" ? [] : `Without ${label}`;
}
