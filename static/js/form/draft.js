// What was chosen in this page's form. It outlasts a reload and Back, and a copy stays with each
// run that it starts, so that `?again=RUN` brings it back in any tab.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

const DRAFT = `draft ${location.pathname}`;
const OF_RUNS = "drafts of runs";
const KEPT_RUNS = 20;

/** @returns {{run: string, values: Record<string, any>}[]} */
const draftsOfRuns = () => JSON.parse(localStorage.getItem(OF_RUNS)) ?? [];

const again = new URLSearchParams(location.search).get("again");
if (again) history.replaceState(null, "", location.pathname); // a reload must keep later changes

/** @type {Record<string, any>} */
const values =
  draftsOfRuns().find(({ run }) => run === again)?.values ??
  JSON.parse(sessionStorage.getItem(DRAFT)) ??
  {};

/** @type {WeakMap<Control, string>} Each kept control's scope. */
const scopes = new WeakMap();

export const draft = {
  /** @param {string} key */
  get: (key) => values[key],

  /** @type {(key: string, value: unknown) => void} For what no control holds; any JSON. */
  set(key, value) {
    values[key] = JSON.parse(JSON.stringify(value ?? null));
    store();
  },

  /**
   * Gives the named controls in `root` their earlier values, and keeps them from now on. Call it
   * for controls that a script has just made.
   * @param {Element} root
   * @param {string} scope What they were made for. Each scope has its own values.
   */
  keep(root, scope = "") {
    for (const control of controlsIn(root)) {
      scopes.set(control, scope);
      const value = values[`choices ${scope}`]?.[keyOf(control)];
      if (value === undefined || isChanged(control)) continue; // the user was quicker
      if (isBox(control)) control.checked = value;
      else if (!(control instanceof HTMLSelectElement) || offers(control, value))
        control.value = value;
    }
  },

  /** @param {Element} root */
  save(root) {
    for (const control of controlsIn(root).filter((each) => scopes.has(each))) {
      const choices = (values[`choices ${scopes.get(control)}`] ??= {});
      choices[keyOf(control)] = isBox(control) ? control.checked : control.value;
    }
    store();
  },

  clear() {
    for (const key of Object.keys(values)) delete values[key];
    store();
  },

  /** @param {string} run The id of the run that it has started. */
  copyFor(run) {
    const others = draftsOfRuns().filter((each) => each.run !== run);
    localStorage.setItem(OF_RUNS, JSON.stringify([{ run, values }, ...others].slice(0, KEPT_RUNS)));
  },
};

const store = () => sessionStorage.setItem(DRAFT, JSON.stringify(values));

/** @type {(root: Element) => Control[]} */
export const controlsIn = (root) => [
  .../** @type {NodeListOf<Control>} */ (root.querySelectorAll(":is(input,select,textarea)[name]")),
];

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & {type: "checkbox" | "radio"}}
 */
export function isBox(control) {
  return ["checkbox", "radio"].includes(control.type);
}

/** @param {Control} control Whether it differs from its default. */
export function isChanged(control) {
  if (control instanceof HTMLSelectElement) {
    const first = [...control.options].find((each) => each.defaultSelected) ?? control.options[0];
    return Boolean(first) && !first.selected;
  }
  if (isBox(control)) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

/** @param {Control} control */
const keyOf = (control) => (isBox(control) ? `${control.name}=${control.value}` : control.name);

/** @type {(menu: HTMLSelectElement, value: string) => boolean} */
const offers = (menu, value) => [...menu.options].some((option) => option.value === value);
