import { element } from "../dom.js";

/** A radio button or tick box as a card, with a title and lines of explanation. */
export const choice = (input, title, ...lines) =>
  element(
    "label.choice",
    element("input.form-check-input", input),
    element(
      "span",
      element("strong", title),
      lines.map((line) => line && element("small", line)),
    ),
  );

export const ticked = (root) => [...root.querySelectorAll(":checked")].map((input) => input.value);
