// Errors, each at the field that it is about.
import { element } from "../dom.js";
import { controlsIn } from "./draft.js";

/** @type {WeakMap<Element, HTMLElement>} */
const notes = new WeakMap();
let made = 0;

/**
 * Shows a step's failure in `node`, or hides it when there is none.
 * @param {HTMLElement} node
 * @param {string} [message]
 * @param {() => void} [retry] What its button "Try again" does.
 */
export function showProblem(node, message = "", retry) {
  node.hidden = !message;
  node.replaceChildren(message, message && retry ? retryButton(retry) : "");
}

/** @param {() => void} retry */
export function retryButton(retry) {
  const button = element(
    "button.btn.btn-sm.btn-quiet.d-block.mt-2",
    { type: "button" },
    "Try again",
  );
  button.addEventListener("click", () => {
    // The button is about to go, and the keyboard must keep its place.
    const place = button.parentElement.parentElement;
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
    retry();
  });
  return button;
}

/**
 * Shows `message` under a field, or takes it away.
 * @param {Element} field A control, or a part of the form with `data-field`.
 * @param {string} [message]
 */
export function markField(field, message = "") {
  if ((notes.get(field)?.textContent ?? "") === message) return;
  notes.get(field)?.remove();
  notes.delete(field);
  field.removeAttribute("aria-invalid");
  field.removeAttribute("aria-describedby");
  if (!message) return;
  const note = element(
    "small.field-problem",
    { id: `field-problem-${++made}`, role: "alert" },
    message,
  );
  notes.set(field, note);
  field.setAttribute("aria-describedby", note.id);
  if (field.matches("[data-field]")) field.append(note);
  else {
    field.setAttribute("aria-invalid", "true");
    (field.closest(".input-group, .form-check, .choice") ?? field).after(note);
  }
}

/**
 * The part of the form for a field of the request: the one that lists it in `data-field`, or else
 * the control of that name.
 * @param {HTMLElement} root
 * @param {string} [name]
 */
export function fieldNamed(root, name = "") {
  const quoted = `"${CSS.escape(name)}"`;
  return [`[data-field~=${quoted}]`, `[name=${quoted}]`]
    .flatMap((selector) => [...root.querySelectorAll(selector)])
    .find((field) => !field.closest("[hidden]"));
}

/** @param {Element} field Opens its panels, and moves the keyboard there. */
export function goToField(field) {
  for (let node = field; (node = node.parentElement?.closest("details"));)
    node.setAttribute("open", "");
  const control = field.matches("[data-field]") ? field.querySelector("input, select") : field;
  /** @type {HTMLElement} */ (control)?.focus();
}

/**
 * Marks the controls whose values break their own rules. A `pattern` is explained by the `title`.
 * @param {HTMLElement} root
 * @returns {Element[]} Those controls.
 */
export function markInvalid(root) {
  const ruled = controlsIn(root).filter((each) => each.matches("[required], [pattern], [min]"));
  return ruled.filter((control) => {
    const isInvalid = !control.validity.valid && !control.closest("[hidden]");
    const rule = control.validity.patternMismatch ? control.title : control.validationMessage;
    markField(control, isInvalid ? rule : "");
    return isInvalid;
  });
}
