// Lists of tick boxes and radio buttons.
import { element } from "../dom.js";

/** @type {(input: {type: string, name: string, value: string, defaultChecked?: boolean}, note?: string) => HTMLElement} */
export const option = (input, note) =>
  element(
    "label.form-check",
    element("input.form-check-input", input),
    `${input.value} `,
    note && element("span.small.text-body-secondary", note),
  );

/**
 * Sets up the buttons of the template `form/all_or_none.html`.
 * @param {HTMLElement} list Its tick boxes change as if the user had clicked them.
 */
export function offerAllOrNone(list) {
  for (const [which, checked] of Object.entries({ all: true, no: false })) {
    const buttons = `[aria-controls="${list.id}"][data-ticks=${which}]`;
    document.querySelector(buttons).addEventListener("click", () => {
      for (const box of list.querySelectorAll("input")) box.checked = checked && !box.disabled;
      list.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }
}

/**
 * Shows those parts of a form that list `mode` in their `data-modes`, and hides the others.
 * @param {HTMLElement} root
 * @param {string} mode
 */
export function showMode(root, mode) {
  for (const part of root.querySelectorAll("[data-modes]"))
    part.toggleAttribute("hidden", !part.getAttribute("data-modes").split(" ").includes(mode));
}
