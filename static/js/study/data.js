// A study's numbers, from linspector_web/runs/study/charts.py. Models, languages and tasks are
// known by their places in their lists.
import { byId, embedded } from "../dom.js";

/** @typedef {{model: number, language: number, tasks: number[], status: string, error: string, layers: string[], source: string, number: number}} Run */
/** @typedef {{language: number, task: number, metric: string, rows: number, baseline: string, baseline_value: number, shared: boolean}} Benchmark */
/** @typedef {{value: number, low: number, high: number}} Estimate */
/** @typedef {Estimate & {run: Run, task: number, layer: string, best: boolean, tied: boolean, profile: (number | null)[], share: number, coverage: number}} Score */
/** @typedef {Estimate & {model: number, language: number, rank: number}} Standing */
/** @typedef {Estimate & {model: number, task: number, train: number, test: number, layer: string, rows: number, sameModel: boolean, majority: number}} Transfer */
/** @typedef {{model: number, values: number[], languages: number[]}} Profile */

/** @type {(rows: unknown[][], names: string) => any[]} */
function records(rows, names) {
  const keys = names.split(" ");
  return rows.map((row) => Object.fromEntries(keys.map((key, place) => [key, row[place]])));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number[]} placesOf
 * @returns {(...places: number[]) => T[]} The items at these places.
 */
function index(items, placesOf) {
  const found = Map.groupBy(items, (item) => placesOf(item).join());
  return (...places) => found.get(places.join()) ?? [];
}

export class Study {
  constructor() {
    const data = embedded("chart-data");
    const { address, open } = byId("study").dataset;
    this.address = address; // a saved page has none
    this.isOpen = open !== undefined;
    /** @type {boolean} */
    this.ofPairs = data.of_pairs;
    /** @type {string[]} In the order of the ranking. */
    this.models = data.models;
    /** @type {{name: string, family: string}[]} Related ones side by side. */
    this.languages = data.languages;
    /** @type {string[]} */
    this.tasks = data.tasks;
    /** @type {Profile[][]} By task. */
    this.profiles = data.profiles;
    /** @type {Run[]} */
    this.runs = data.runs.map((/** @type {Run} */ run, number = 0) => ({ ...run, number }));
    /** @type {Benchmark[]} */
    this.benchmarks = data.benchmarks;

    /** @type {Score[]} */
    const scores = records(
      data.cells,
      "run task layer best tied profile value low high share coverage",
    ).map((score) => ({ ...score, run: this.runs[score.run] }));
    /** @type {Standing[]} */
    const standings = records(data.standings, "model language rank value low high");
    /** @type {Transfer[]} */
    const transfer = records(
      data.transfer,
      "model task train test layer rows sameModel value low high majority",
    );
    this.runsAt = index(this.runs, (run) => [run.model, run.language]);
    this.scoresAt = index(scores, ({ run, task }) => [run.model, run.language, task]);
    this.standingsAt = index(standings, (each) => [each.model, each.language]);
    this.benchmarksAt = index(this.benchmarks, (each) => [each.language, each.task]);
    this.skippedAt = index(data.skipped, (/** @type {number[]} */ places) => places);
    this.transferAt = index(transfer, (each) => [each.model, each.task]);
  }

  /** @param {number} task */
  metricOf(task) {
    const metrics = this.benchmarks
      .filter((each) => each.task === task)
      .map(({ metric }) => metric);
    return capitalised([...new Set(metrics)].join(" or ") || "score");
  }
}

/** @param {string} text */
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
