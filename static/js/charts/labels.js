// Names and numbers as charts print them.

/**
 * Takes the sign from a number that was rounded to zero.
 * @param {string} printed
 */
export const unsignedZero = (printed) => printed.replace(/^[-−](?=0(\.0*)?$)/, "");

/**
 * @param {number} value
 * @param {number} decimals
 */
export const fixed = (value, decimals = 3) => unsignedZero(value.toFixed(decimals));

/**
 * Names of about `most` characters at most, which differ wherever the whole names do.
 * @param {string[]} names
 * @param {number} most
 */
export function shortNames(names, most) {
  const whole = [...new Set(names)];
  const head = Math.floor(most / 3);
  /** @param {string} name */
  const ends = (name) => {
    const letters = [...name];
    if (letters.length <= most) return name;
    return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}`;
  };
  /** @param {string} name */
  const whereItDiffers = (name) => {
    const letters = [...name];
    const alike = whole.filter((other) => ends(other) === ends(name)).map((other) => [...other]);
    const at = letters.findIndex((letter, place) => alike.some((other) => other[place] !== letter));
    if (at < 0 || letters.length <= most) return ends(name);
    const from = Math.max(0, at - Math.floor(most / 2));
    const to = from + most - 2;
    return `${from ? "…" : ""}${letters.slice(from, to).join("")}${to < letters.length ? "…" : ""}`;
  };
  const short = whole.map(whereItDiffers);
  const distinct = short.map((name, place) =>
    short.indexOf(name) === short.lastIndexOf(name) ? name : `${name} (${place + 1})`,
  );
  return names.map((name) => distinct[whole.indexOf(name)]);
}

/**
 * Names for an axis of the chart in `node`.
 * @param {HTMLElement} node
 * @param {string[]} names
 */
export const axisNames = (node, names) =>
  shortNames(names.map(String), node.clientWidth < 600 ? 15 : 32);

/**
 * Such as "hidden.3 for Case, Tense; hidden.1 for Number", or just the layer if all have the same.
 * @param {string[]} tasks
 * @param {string[]} layers of each task
 */
export function layersOfTasks(tasks, layers) {
  const used = [...new Set(layers)];
  if (used.length === 1) return used[0];
  return used
    .map((layer) => `${layer} for ${tasks.filter((_, at) => layers[at] === layer).join(", ")}`)
    .join("; ");
}
