// A cell that has no page of its own, as in a saved page, opens here.
import { byId, element } from "../dom.js";

/** @param {{title: string, says: string, more?: () => Node[]}} cell */
export function openCell({ title, says, more = () => [] }) {
  byId("cell-title").textContent = title;
  byId("cell-facts").replaceChildren(element("p.lines.text-break", says), ...more());
  /** @type {HTMLDialogElement} */ (byId("cell")).showModal();
}

/** @param {[string, string][]} facts Each with its name. */
export const factList = (facts) =>
  element(
    "dl.facts",
    facts.flatMap(([name, fact]) => [element("dt", name), element("dd", fact)]),
  );
