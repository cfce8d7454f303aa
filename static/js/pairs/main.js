// The form that scores minimal pairs.
import { ColumnChooser } from "../column-chooser.js";
import { byId } from "../dom.js";
import { CheckpointedModel } from "../form/checkpointed-model.js";
import { showMode } from "../form/choices.js";
import { RunForm } from "../form/run-form.js";
import { ticked } from "../start/choice.js";
import { BlimpSets } from "./blimp.js";
import { followPairs, needsHead, openWithExample, options, seedOf } from "./flow.js";
import { PairsStep } from "./step.js";

const catalogue = await openWithExample({ kind: "pairs", features: ["number"] });
/** @type {RunForm} */
const form = new RunForm({
  steps: () => [pairs, model],
  request: () => ({ kind: "pairs", ...choice(), ...model.request, ...options(fields) }),
  onRefresh() {
    showMode(form.root, fields.mode.value);
    blimp.refresh();
    followPairs(pairs, model.chooser);
  },
});
const { fields } = form;

const blimp = new BlimpSets(catalogue.blimp);
/** @type {ColumnChooser} */
const columns = new ColumnChooser(
  byId("pair-columns"),
  "pairs",
  () => pairs.files.ids,
  () => {
    pairs.read(); // also if the choice is the same as before
    form.refresh();
  },
);
const pairs = new PairsStep(form, { lacks, asks: choice, columns });
const model = new CheckpointedModel(form, catalogue, { asks: needsHead });

/** @returns {string} */
function lacks() {
  const mode = fields.mode.value;
  if (!mode) return "Choose where the pairs come from.";
  if (mode === "blimp") return blimp.chosen.length ? "" : "Tick at least one of BLiMP’s sets.";
  if (!pairs.files.uploads.length) return `Choose your ${mode}.`;
  if (mode === "table") return pairs.files.missing;
  const features = ticked(byId("features")).length ? "" : "Tick at least one feature.";
  return pairs.files.missing || features;
}

/** @returns {object} The fields that decide the pairs. */
function choice() {
  const mode = fields.mode.value;
  if (mode === "blimp") {
    const isAll = blimp.chosen.length === Object.keys(catalogue.blimp).length;
    return { suite: "blimp", tasks: isAll ? [] : blimp.chosen };
  }
  const built = mode === "treebank" && { features: ticked(byId("features")), seed: seedOf(fields) };
  return { pairs: pairs.files.ids, ...columns.request, ...built };
}

await form.open();
