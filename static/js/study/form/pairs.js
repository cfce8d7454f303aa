// A study's minimal pairs: BLiMP's for English, and files of one's own for any language.
import { byId } from "../../dom.js";
import { DropZone } from "../../drop-zone.js";
import { offerAllOrNone, option } from "../../form/choices.js";
import { ticked } from "../../start/choice.js";
import { FileLanguages, ownTasksOf } from "./file-languages.js";

export class StudyPairs {
  /**
   * @param {{blimp: Record<string, string>}} catalogue
   * @param {() => void} onChange
   */
  constructor({ blimp }, onChange) {
    const files = new DropZone(byId("pair-files"), { role: () => "data", onSettled: onChange });
    this.zones = [files];
    this.languages = new FileLanguages(byId("pair-languages"), files, "Every language");
    const phenomena = [...new Set(Object.values(blimp))].sort();
    const boxes = phenomena.map((value) => option({ type: "checkbox", name: "phenomena", value }));
    byId("phenomena").append(...boxes);
    offerAllOrNone(byId("phenomena"));
  }

  get missing() {
    const { zone } = this.languages;
    if (zone.uploads.length) return zone.missing || this.languages.missing;
    if (byId("blimp").hidden) return "Add files of pairs, or tick English for BLiMP.";
    return this.#phenomena.length ? "" : "Tick some of BLiMP, or add files of pairs.";
  }

  get request() {
    return {
      ...(this.#phenomena.length && { suite: "blimp", tasks: this.#phenomena }),
      pairs: this.languages.zone.uploads.length > 0,
      ...ownTasksOf(this.languages),
    };
  }

  /** @param {Record<string, string>} languages The chosen ones' names, by code. */
  follow(languages) {
    byId("blimp").hidden = !("en" in languages);
    this.languages.show(languages);
  }

  get #phenomena() {
    return byId("blimp").hidden ? [] : ticked(byId("phenomena"));
  }
}
