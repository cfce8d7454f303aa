// What a study would run and skip, or all that is wrong with it, before it can be started. Its
// template is `study/plan.html`.
import { LatestRun } from "../../api.js";
import { byId, element } from "../../dom.js";
import { showProblem } from "../../form/problems.js";

const TYPING_PAUSE = 700;

export class Plan {
  missing = "";
  #checking = new LatestRun(byId("plan-status"));
  #asked = "";
  /** @type {ReturnType<typeof setTimeout>} */
  #timer;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {object} [request] None while the other steps miss something. */
  follow(request) {
    if (this.#asked !== (this.#asked = JSON.stringify(request))) this.#ask(request, TYPING_PAUSE);
  }

  /** @type {(request: object | undefined, delay: number) => void} */
  #ask(request, delay) {
    clearTimeout(this.#timer);
    this.#checking.forget();
    byId("plan").replaceChildren();
    showProblem(byId("plan-problem"));
    this.missing = request ? "Checking the study." : "";
    if (request) this.#timer = setTimeout(() => this.#check(request), delay);
  }

  /** @param {object} request */
  async #check(request) {
    /** @type {{report?: {lines: string[]}, error?: string} | null} */
    const outcome = await this.#checking.ask({ ...request, kind: "study.plan" }, "");
    if (!outcome) return;
    this.missing = outcome.error ? "Correct what is listed above." : "";
    showProblem(byId("plan-problem"), outcome.error, () => {
      this.#ask(request, 0);
      this.onChange();
    });
    const [all, ...skipped] = outcome.report?.lines ?? [];
    const list = element(
      "ul.mb-0",
      skipped.map((line) => element("li", line)),
    );
    if (all) byId("plan").append(element("p.fw-semibold.mt-3.mb-1", all), list);
    this.onChange();
  }
}
