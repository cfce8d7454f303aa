// BLiMP's sets as tick boxes, each below a box for its whole phenomenon.
import { byId, element } from "../dom.js";
import { offerAllOrNone, option } from "../form/choices.js";

export class BlimpSets {
  #list = byId("blimp-sets");

  /** @param {Record<string, string>} phenomena By set. */
  constructor(phenomena) {
    const groups = Object.groupBy(Object.keys(phenomena), (set) => phenomena[set]);
    const names = Object.keys(groups).sort();
    this.#list.replaceChildren(...names.map((name) => group(name, groups[name])));
    offerAllOrNone(this.#list);
  }

  /** @returns {string[]} */
  get chosen() {
    return boxesIn(this.#list).flatMap((box) => (box.checked ? [box.value] : []));
  }

  /** Lets each phenomenon's box show what is ticked below it. */
  refresh() {
    for (const item of this.#list.children) {
      const boxes = boxesIn(item);
      const whole = item.querySelector("input");
      whole.checked = boxes.every((box) => box.checked);
      whole.indeterminate = !whole.checked && boxes.some((box) => box.checked);
    }
  }
}

/** @type {(root: Element) => HTMLInputElement[]} */
const boxesIn = (root) => [...root.querySelectorAll("input")].filter((box) => box.name);

/** @type {(phenomenon: string, sets: string[]) => HTMLElement} */
function group(phenomenon, sets) {
  const whole = option({ type: "checkbox", name: "", value: phenomenon });
  const box = whole.querySelector("input");
  box.removeAttribute("name"); // the form keeps its sets, from which it follows
  whole.classList.add("fw-semibold");
  const items = sets.map((value) =>
    element("li", option({ type: "checkbox", name: "tasks", value, defaultChecked: true })),
  );
  const item = element("li", whole, element("ul", items));
  box.addEventListener("change", () => {
    for (const each of boxesIn(item)) each.checked = box.checked;
  });
  return item;
}
