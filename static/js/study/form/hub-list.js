// Hub names as people paste them: in lines, with commas or spaces, as a list in code or Markdown.

const BULLET = /^\s*([-*•]|\d+[.)])\s+/gm;
const NAMED = /^(?!https?:)([^=]+)=(.+)$/;

/** @type {(text: string) => {name?: string, hub: string}[]} */
export const hubModels = (text) =>
  text
    .replace(BULLET, "")
    .replace(/["'`[\]]/g, "")
    .split(/[\n,;]/)
    .flatMap((entry) => {
      const [, name = "", hubs = entry] = entry.trim().match(NAMED) ?? [];
      const all = hubs.match(/\S+/g) ?? [];
      return all.map((hub, place) => ({ name: place ? "" : name.trim(), hub }));
    });
