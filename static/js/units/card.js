// A unit, with its top n-grams inside their sentences.
import { fixed } from "../charts/labels.js";
import { element } from "../dom.js";
import { count } from "../format.js";
import { page, unitName } from "./data.js";

const SHOWN_LABELS = 4;

function entry({ activation, sentences }, quote) {
  const holders = sentences.map(([place, rows]) => [page.all_labels[place], rows]); // commonest first
  const labels = holders.map(([label, rows]) => (rows > 1 ? `${label} × ${count(rows)}` : label));
  const rest = labels.length > SHOWN_LABELS + 1 ? labels.splice(SHOWN_LABELS) : [];
  return element(
    "li",
    quote &&
      element("div.quote", { dir: "auto" }, quote.before, element("mark", quote.text), quote.after),
    element(
      "div.measure",
      element("span", labels.join(", ")),
      element("span.text-nowrap", activation.toPrecision(3)),
    ),
    rest.length &&
      element("details.hint", element("summary", `${rest.length} more classes`), rest.join(", ")),
  );
}

/** With `onTwin`, the card links to the unit that correlates most with this one. */
export function unitCard(set, index, onTwin) {
  const { label, top, twin, dead, keeps_label: keeps } = set.units[index];
  const tag = element(page.labels.includes(label) ? "span.tag" : "span.tag.none", label);
  const link = { type: "button", onclick: () => onTwin(set.number, index, twin.index) };
  return element(
    "article.unit",
    element("header", element("h4", unitName(index)), tag),
    keeps === false && element("p.hint.mt-2.mb-0", "It loses this label on rows not trained on."),
    dead
      ? element("p.hint.mt-2.mb-0", "It never fires on this text.")
      : element(
          "ol",
          top.map((each, place) => entry(each, set.quotes?.[index][place])),
        ),
    onTwin &&
      twin &&
      element(
        "button.btn.btn-link",
        link,
        `Most like ${page.noun} ${twin.index}: r = ${fixed(twin.r)}`,
      ),
  );
}
