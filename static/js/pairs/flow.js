// What the forms for minimal pairs and for interventions have in common.
import { byId } from "../dom.js";
import { openFlow } from "../flow.js";

const EXAMPLE = { example: true, language: "en", model: { hub: "distilbert/distilgpt2" } };

/** @param {object} own The example's `kind`, and any other fields of its request. */
export const openWithExample = (own) => openFlow({ ...EXAMPLE, ...own });

export const needsHead = () => ({ use: "language-model" });

/** @param {any} fields The controls of the template `pairs/options.html`, among others. */
export const options = (fields) => ({
  seed: fields.seed.valueAsNumber,
  precision: fields.precision.value,
  language: fields.other.value.trim() || null,
});

/** @param {any} fields While theirs is invalid, the pairs are shown for the default one. */
export const seedOf = (fields) => (fields.seed.validity.valid && fields.seed.valueAsNumber) || 0;

/**
 * Reads the pairs that are chosen now, and keeps the model's upload shut until they are ready.
 * @param {import("./step.js").PairsStep} pairs
 * @param {import("../form/model-chooser.js").ModelChooser} chooser
 */
export function followPairs(pairs, chooser) {
  pairs.follow();
  // It never shuts again, since its seed has a say in the pairs.
  if (!pairs.missing || !chooser.isEmpty) byId("model-step").removeAttribute("disabled");
  byId("model-waits").textContent = pairs.missing;
}
