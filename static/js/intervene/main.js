// The form that starts an intervention.
import { LayerTree } from "../form/layer-tree.js";
import { ModelChooser } from "../form/model-chooser.js";
import { RunForm } from "../form/run-form.js";
import { followPairs, needsHead, openWithExample, options, seedOf } from "../pairs/flow.js";
import { PairsStep } from "../pairs/step.js";

const catalogue = await openWithExample({ kind: "intervene" });
/** @type {RunForm} */
const form = new RunForm({
  steps: () => [pairs, model, layers],
  request,
  onRefresh: () => followPairs(pairs, model),
});
const { fields } = form;

/** @type {PairsStep} */
const pairs = new PairsStep(form, {
  lacks: () => (pairs.files.uploads.length ? pairs.files.missing : "Choose a treebank."),
  asks: () => ({
    use: "intervene",
    pairs: pairs.files.ids,
    features: [fields.feature.value],
    seed: seedOf(fields),
  }),
});
const layers = new LayerTree();
const model = new ModelChooser(form, catalogue, {
  asks: needsHead,
  onModel: (known) => layers.show(known?.layers),
});

function request() {
  return {
    kind: "intervene",
    pairs: pairs.files.ids,
    feature: fields.feature.value,
    ...model.request,
    layers: layers.chosen,
    max_pairs: fields.max_pairs.valueAsNumber,
    adjacent: fields.adjacent.value,
    ...options(fields),
  };
}

await form.open();
