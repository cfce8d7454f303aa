// How an uploaded table was read, and its first rows with a menu of roles above each column.
import { element, tell } from "./dom.js";
import { draft } from "./form/draft.js";

/** @typedef {{table: string, header: string[] | null, rows: string[][]}} FirstRows */
/** @typedef {Record<string, number>} Roles Each role's column, by its number from 1. */
/** @typedef {FirstRows & {problem: string, needed: string[], proposed: Roles}} Question */
/** @typedef {{how_read: string[], preview: (FirstRows & {roles: Roles}) | null}} Report */
/** @typedef {{report?: Report, error?: string, question?: Question}} Outcome */
/** @typedef {Record<string, string | number | (string | number)[]>} Choice The request's fields. */

const SPLITTING = { split: "Split", group: "Group" };
// A table needs the first two roles of its kind.
const ROLES = {
  pairs: { good: "Good sentence", bad: "Bad sentence", group: "Group", phenomenon: "Phenomenon" },
  corpus: { text: "Text", label: "Label", ...SPLITTING },
  task: {
    text: "Word or sentence",
    label: "Label",
    second_word: "Second word",
    index: "Word's index",
    head: "Head's index",
    ...SPLITTING,
  },
};
const LABEL_TYPES = { "": "found by their values", class: "classes", number: "numbers" };

export class ColumnChooser {
  /** Whether the menus were changed since the table was read. A run must wait for the new reading. */
  edited = false;
  /** @type {{files: string[], choice: Choice} | null} */
  #chosen;
  #shownFiles = "";
  /** @type {{menu: HTMLSelectElement, column: string | number}[]} */
  #columns = [];

  /**
   * @param {HTMLElement} root As in the template `column_chooser.html`.
   * @param {keyof typeof ROLES} kind
   * @param {() => string[]} files The ids of the uploads that a choice is for.
   * @param {() => void} onChoice Has the files read again, with `request`.
   */
  constructor(root, kind, files, onChoice) {
    this.root = root;
    this.roles = /** @type {Record<string, string>} */ (ROLES[kind]);
    this.files = files;
    this.labelType = menu(LABEL_TYPES, "");
    this.#chosen = draft.get(root.id);
    if (kind === "task")
      this.#part("actions").prepend(element("label", "The labels are ", this.labelType));

    /** @param {Choice | null} choice */
    const choose = (choice) => {
      this.#chosen = choice && { files: files(), choice };
      draft.set(root.id, this.#chosen);
      onChoice();
    };
    this.#part("use").addEventListener("click", () => this.#fault() || choose(this.#choice()));
    this.#part("reset").addEventListener("click", () => {
      root.querySelector("summary").focus(); // the button is about to be hidden
      choose(null);
    });
    root.addEventListener("change", () => {
      this.edited = true;
      this.#part("status").textContent = this.#fault() || "Press “Use these columns” to go on.";
    });
  }

  /** What the user must do here before a run can start. */
  get missing() {
    const isOpen = this.edited || !this.#part("question").hidden;
    return isOpen ? "Say what each column holds, and press “Use these columns”." : "";
  }

  /** @returns {Choice} The user's choice, as long as the files that it was made for are there. */
  get request() {
    const holds = this.#chosen?.files.every((id) => this.files().includes(id));
    return holds ? this.#chosen.choice : {};
  }

  /**
   * @param {Outcome} outcome Of reading the files, or nothing while they are being read.
   * @returns {string} Its error, unless that is a question, which is asked here.
   */
  show({ report, question, error = "" } = {}) {
    const isAsked = Boolean(question?.needed.length);
    const isChosen = Object.keys(this.request).length > 0;
    const files = this.files().join();
    if (question) this.#draw(question, question.proposed);
    else if (report?.preview) this.#draw(report.preview, report.preview.roles);
    else if (report || files !== this.#shownFiles)
      this.#draw({ table: "", header: null, rows: [] });
    this.#shownFiles = files;
    this.edited = false;

    const needsType = question?.needed.includes("label_type");
    this.labelType.value = needsType ? "class" : String(this.request.label_type ?? "");
    const lines = (report?.how_read ?? []).map((line) => element("p", line));
    this.#part("how-read").replaceChildren(...lines);
    tell(this.#part("question"), isAsked ? `${question.table}: ${question.problem}` : "");
    this.#part("status").textContent = "";
    this.#part("use").hidden = !this.#columns.length;
    this.#part("reset").hidden = !isChosen;
    const details = this.root.querySelector("details");
    details.hidden = !this.#columns.length && !isChosen;
    details.open ||= isAsked;
    return isAsked ? "" : error;
  }

  /**
   * @param {FirstRows} firstRows
   * @param {Roles} roles
   */
  #draw({ table, header, rows }, roles = {}) {
    this.#columns = (rows[0] ?? []).map((_, at) => {
      const name = header?.[at] ?? "";
      const role = Object.keys(roles).find((each) => roles[each] === at + 1) ?? "";
      // A role that only the column's name can give is on offer for that column alone.
      const named = role && !this.roles[role] && { [role]: role.replace("_", " ") };
      const options = menu({ "": "Not used", ...this.roles, ...named }, role);
      options.ariaLabel = `Role of column ${at + 1}${name && `, ${name}`}`;
      // A name also finds the column in a test file that has another order.
      const isUnique = header?.indexOf(name) === header?.lastIndexOf(name);
      const isUsable = isUnique && /\p{L}/u.test(name) && name.length <= 100;
      return { menu: options, column: isUsable ? name : at + 1 };
    });
    /** @type {(tag: string, cells: string[]) => HTMLElement} */
    const row = (tag, cells) =>
      element(
        "tr",
        cells.map((cell) => element(tag, element("div", { dir: "auto", title: cell }, cell))),
      );
    const menus = this.#columns.map((each) => element("td", each.menu));
    const body = rows.map((cells) => row("td", cells));
    this.root
      .querySelector("table")
      .replaceChildren(
        element("caption", table && `The first rows of ${table}, in ${menus.length} columns`),
        element("thead", element("tr", menus), header && row("th", header)),
        element("tbody", body),
      );
  }

  /** Why the menus cannot be used as they stand, if they cannot. It is also shown. */
  #fault() {
    const roles = this.#columns.map((each) => each.menu.value).filter(Boolean);
    const twice = roles.find((role, at) => roles.indexOf(role) !== at);
    const missing = Object.keys(this.roles).slice(0, 2).find((role) => !roles.includes(role));
    const role = twice ?? missing;
    const fault = role ? `Choose “${this.roles[role]}” for exactly one column.` : "";
    this.#part("status").textContent = fault;
    return fault;
  }

  /** @returns {Choice} It covers every column, so that none gets a role by its name. */
  #choice() {
    const used = this.#columns.filter((each) => this.roles[each.menu.value]);
    const unused = this.#columns.filter((each) => !each.menu.value);
    return {
      ...Object.fromEntries(used.map((each) => [`${each.menu.value}_column`, each.column])),
      ignore_columns: unused.map((each) => each.column),
      ...(this.labelType.isConnected && { label_type: this.labelType.value || null }),
    };
  }

  /** @param {string} name */
  #part(name) {
    return /** @type {HTMLElement} */ (this.root.querySelector(`[data-part=${name}]`));
  }
}

/**
 * @param {Record<string, string>} titles By value.
 * @param {string} chosen
 * @returns {HTMLSelectElement}
 */
function menu(titles, chosen) {
  const options = Object.entries(titles).map(
    ([value, title]) => new Option(title, value, false, value === chosen),
  );
  return element("select.form-select.form-select-sm", options);
}
