// A grid of hundreds of cells is one stop for Tab, and the arrow keys move within it.

/** @type {(table: HTMLElement, controls: HTMLElement[][]) => void} */
export function useArrowKeys(table, controls) {
  let [[current]] = controls;
  current.tabIndex = 0;
  table.addEventListener("focusin", ({ target }) => {
    current.tabIndex = -1;
    current = /** @type {HTMLElement} */ (target);
    current.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    const y = controls.findIndex((row) => row.includes(current));
    const x = controls[y].indexOf(current);
    /** @type {Record<string, number[]>} */
    const moves = {
      ArrowLeft: [y, x - 1],
      ArrowRight: [y, x + 1],
      ArrowUp: [y - 1, x],
      ArrowDown: [y + 1, x],
      Home: [y, 0],
      End: [y, controls[y].length - 1],
    };
    if (!moves[event.key] || event.altKey || event.metaKey) return; // those mean Back and Forward
    event.preventDefault();
    const [row, column] = moves[event.key];
    controls[row]?.[column]?.focus();
  });
}
