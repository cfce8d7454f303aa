// A task's score by relative depth, with a line for each model.
import { captioned, draw, SERIES, text } from "../charts/draw.js";

/** @typedef {import("./data.js").Study} Study */

const DASHES = ["Solid", "ShortDot", "LongDashDot"]; // for when the colours run out

/** @type {(node: HTMLElement, study: Study, task: number, language?: number) => void} */
export function drawProfiles(node, study, task, language) {
  const profiles =
    language === undefined ? study.profiles[task] : inLanguage(study, task, language);
  const [{ languages }] = profiles;
  const areShared = profiles.every((each) => `${each.languages}` === `${languages}`);
  const baselines = languages.map((each) => study.benchmarksAt(each, task)[0].baseline_value);
  const baseline = baselines.reduce((sum, value) => sum + value) / baselines.length;
  const names = languages.map((each) => study.languages[each].name);
  const where = !areShared
    ? "each model's mean over its own languages, since they share none"
    : names.length > 1
      ? `the mean over the ${names.length} languages that all these models have`
      : names[0];
  const others =
    profiles.length > SERIES.length ? ` The first ${SERIES.length} models are drawn at first.` : "";

  draw(node, (/** @type {Record<string, string>} */ look) => ({
    ...captioned(`${study.tasks[task]}: ${where}.${others}`),
    chart: { type: "line", height: 380 + Math.min(120, 10 * profiles.length), marginTop: 36 },
    xAxis: { min: 0, max: 1, title: { text: "Relative depth" } },
    yAxis: { ceiling: 1, title: { text: study.metricOf(task) } },
    legend: { maxHeight: 160 },
    tooltip: { headerFormat: "Depth {point.x:.2f}<br>" },
    series: [
      ...profiles.map(({ model, values }, place) => ({
        name: text(study.models[model]),
        data: byDepth(values),
        color: SERIES[model % SERIES.length],
        dashStyle: DASHES[Math.floor(model / SERIES.length) % DASHES.length],
        marker: { enabled: values.length > 1 && profiles.length <= 5, radius: 3 },
        visible: place < SERIES.length,
      })),
      ...(areShared
        ? [
            {
              name: "Baseline",
              data: byDepth([baseline]),
              color: look.faint,
              dashStyle: "Dash",
              marker: { enabled: false },
            },
          ]
        : []),
    ],
  }));
}

/** @type {(study: Study, task: number, language: number) => import("./data.js").Profile[]} */
const inLanguage = (study, task, language) =>
  study.models.flatMap((_, model) =>
    study
      .scoresAt(model, language, task)
      .map(({ profile }) => ({ model, values: profile, languages: [language] })),
  );

/** @param {number[]} values A single one has no depth, and becomes a level line. */
function byDepth(values) {
  const all = values.length > 1 ? values : [...values, ...values];
  return all.map((value, place) => [place / (all.length - 1), value]);
}
