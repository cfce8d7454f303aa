import { readFileSync } from "node:fs";

/**
 * The files that were written without types, which neither ESLint nor tsc reports on.
 * The list only shrinks: every new file is checked.
 * @type {string[]}
 */
export const UNCHECKED = JSON.parse(readFileSync("tsconfig.json", "utf8")).exclude;
