// The page of an explanation, with the training above it if the model was trained here.
import { drawRemoval, drawTraining } from "../charts/units.js";
import { byId } from "../dom.js";
import "../result/actions.js";
import { startBridges } from "./bridges.js";
import { startCounts } from "./counts.js";
import { page } from "./data.js";
import { startPairs } from "./pairs.js";

startCounts();
startPairs();
startBridges();
if (page.training)
  drawTraining(byId("training-chart"), page.training.curve, page.training.best_epoch);
if (page.pruning) drawRemoval(byId("removal-chart"), page.pruning);
