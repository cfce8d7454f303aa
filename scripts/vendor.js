// Copies the pages' libraries from node_modules to static/vendor, with their licences.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const BUNDLES = {
  "bootstrap.css": ["bootstrap/dist/css/bootstrap.min.css"],
  "highcharts.css": ["highcharts/css/highcharts-palette.css"],
  "tus.js": ["tus-js-client/dist/tus.min.js"],
  "highcharts.js": [
    "highcharts/highcharts.js",
    "highcharts/highcharts-more.js",
    "highcharts/modules/heatmap.js",
    "highcharts/modules/exporting.js",
    "highcharts/modules/offline-exporting.js",
    "highcharts/modules/accessibility.js",
  ],
  "LICENSES.txt": ["bootstrap/LICENSE", "tus-js-client/LICENSE", "highcharts/LICENSE.txt"],
};

rmSync("static/vendor", { recursive: true, force: true });
mkdirSync("static/vendor", { recursive: true });
for (const [name, parts] of Object.entries(BUNDLES)) {
  const content = parts
    .map((part) => {
      const title = name.endsWith(".txt") ? `==== ${part} ====\n\n` : "";
      return title + readFileSync(`node_modules/${part}`, "utf8");
    })
    .join(name.endsWith(".js") ? "\n;" : "\n")
    .replace(/\/[/*]# sourceMappingURL=.*/g, "");
  writeFileSync(`static/vendor/${name}`, content);
  writeFileSync(`static/vendor/${name}.gz`, gzipSync(content, { level: 9 }));
}
