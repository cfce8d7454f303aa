// The curve of a TextCNN that is still in training.
export { drawTraining as showPartial } from "../charts/units.js";
