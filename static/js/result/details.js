// One task up close. Its words are loaded only when someone looks.
import { call } from "../api.js";
import { whenOpened } from "../charts/draw.js";
import { drawHeatmap } from "../charts/heatmap.js";
import { drawMap, drawPredictions } from "../charts/points.js";
import { byId, element, embedded, tell } from "../dom.js";

const MOST_CONFUSED_LABELS = 30;

async function load(name) {
  if (!byId("saved-details"))
    return call("GET", `/runs/${byId("actions").dataset.id}/details/${name}`);
  const saved = embedded("saved-details")[name];
  if (!saved) throw new Error("This file was saved without the words of this task.");
  return saved;
}

function table(header, rows, textColumns) {
  const line = (tag, cells) =>
    element(
      "tr",
      cells.map((cell, at) => element(at < textColumns ? `${tag}.text` : tag, String(cell))),
    );
  return element(
    "table.table.table-sm.scores",
    element("thead", line("th", header)),
    element(
      "tbody",
      rows.map((row) => line("td", row)),
    ),
  );
}

function showConfusion({ labels, confusion, layer }) {
  const rows = labels.map(() => 0);
  for (const [label, , count] of confusion) rows[label] += count;
  const commonest = [...labels.keys()]
    .sort((a, b) => rows[b] - rows[a])
    .slice(0, MOST_CONFUSED_LABELS);
  const cells = new Map(confusion.map(([label, answer, count]) => [`${label} ${answer}`, count]));
  const values = commonest.map((label) =>
    commonest.map((answer) => cells.get(`${label} ${answer}`) ?? 0),
  );
  const names = commonest.map((label) => labels[label]);
  const rowTitle = names.length < labels.length ? `Label (the ${names.length} commonest)` : "Label";
  drawHeatmap(byId("confusion"), {
    rows: names,
    columns: names,
    values,
    name: "Rows",
    min: 0,
    decimals: 0,
    rowTitle,
    columnTitle: "Answer",
    caption: `Layer: ${layer}`,
  });
}

function showNumbers({ layer, map, errors }) {
  byId("number-parts").hidden = false;
  byId("number-layer").textContent = layer;
  drawPredictions(byId("predictions"), map, `Layer: ${layer}`);
  const rows = errors.map(({ text, label, answer }) => [text, label, answer]);
  byId("number-errors").replaceChildren(table(["Text", "True", "Predicted"], rows, 1));
}

function show(details) {
  byId("detail-parts").hidden = false;
  byId("detail-layer").textContent = details.layer;
  const groups = details.labels.map((name) => ({ name, points: [] }));
  for (const [x, y, label, word] of details.map) groups[label].points.push({ x, y, word });
  drawMap(
    byId("map"),
    groups.filter(({ points }) => points.length),
    `Layer: ${details.layer}`,
  );
  showConfusion(details);
  const classes = details.classes.map(({ label, rows, precision, recall, f1 }) => [
    label,
    rows,
    ...[precision, recall, f1].map((value) => value.toFixed(3)),
  ]);
  byId("classes").replaceChildren(
    table(["Label", "Rows", "Precision", "Recall", "F1"], classes, 1),
  );
  const errors = details.errors.map(({ text, label, answer, confidence }) => [
    text,
    label,
    answer,
    confidence.toFixed(3),
  ]);
  byId("errors").replaceChildren(
    errors.length ? table(["Text", "Label", "Answer", "Confidence"], errors, 3) : "None.",
  );
}

export function offerDetails() {
  const choice = byId("detail-task");
  async function update() {
    const name = choice.value;
    const details = await load(name).catch((error) => error);
    if (name !== choice.value) return;
    const failed = details instanceof Error;
    tell(byId("detail-problem"), failed ? details.message : "");
    byId("detail-parts").hidden = byId("number-parts").hidden = true;
    tell(
      byId("detail-example"),
      details.example ? `For example: ${details.example.join(" → ")}` : "",
    );
    tell(byId("detail-notes"), byId(`about-${name}`).querySelector(".class-notes")?.textContent);
    if (!failed) (details.labels.length ? show : showNumbers)(details);
  }
  whenOpened(byId("details"), update);
  choice.addEventListener("change", update);
}
