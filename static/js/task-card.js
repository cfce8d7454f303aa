// What a task asks, how large it is, how its labels are spread, and some of its rows.
import { element } from "./dom.js";
import { count } from "./format.js";

const SHOWN_CLASSES = 8;

/** With `box`, the properties of a tick box, the task can be unticked. */
export function taskCard({ name, question, rows, classes, numbers, examples, input_type }, box) {
  const title = box
    ? element("label", element("input.form-check-input.mt-0.me-2", box), name)
    : name;
  return element(
    "article.task-card",
    element("h2.h6.mb-1", title),
    question && element("p.small.mb-2", question),
    rows &&
      element(
        "p.small.text-body-secondary.mb-2",
        `${count(rows.train)} training, ${count(rows.dev)} development and ${count(rows.test)} test rows`,
      ),
    numbers
      ? range(numbers)
      : classes && balance(Object.entries(classes).sort((a, b) => b[1] - a[1])),
    input_type === "two-words-in-sentence" &&
      element("p.small.mt-2.mb-0", "The word is in [brackets], and its head in {braces}."),
    element(
      "ul.list-unstyled.small.text-body-secondary.mt-2.mb-0",
      examples.map((row) =>
        element(
          "li",
          row.text ? [element("bdi", row.text), " → ", element("bdi", row.label)] : row,
        ),
      ),
    ),
  );
}

function range({ least, median, greatest }) {
  const shown = (number) =>
    number.toLocaleString("en", { maximumSignificantDigits: 10, useGrouping: false });
  return element(
    "p.small.mb-0",
    `Numbers from ${shown(least)} to ${shown(greatest)}, with a median of ${shown(median)}`,
  );
}

function balance(classes) {
  const sum = (some) => some.reduce((total, [, size]) => total + size, 0);
  const bars = (some) =>
    element(
      "div.balance.small",
      some.flatMap(([label, size]) => [
        element("bdi", label),
        element("progress", { max: total, value: size, ariaHidden: "true" }),
        element("span.text-end", count(size)),
      ]),
    );
  const total = sum(classes);
  const rest = classes.slice(SHOWN_CLASSES);
  if (rest.length < 2) return bars(classes);
  const summary = `${count(rest.length)} more classes, with ${count(sum(rest))} rows`;
  const more = element("details", element("summary.small", summary));
  more.addEventListener("toggle", () => more.append(bars(rest)), { once: true });
  return [bars(classes.slice(0, SHOWN_CLASSES)), more];
}
