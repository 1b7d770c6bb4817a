// Measures how the built page's times grow when one thing about a session is ten times as large.
import { deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { findChromium } from "./chromium.js";

const runs = 3;
const usual = { lines: 200, classes: 20, output: 200, steps: 30 };

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** @param {number} count @param {(i: number) => string} make */
const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A link to a program that has printed its output and been stepped through. @param {typeof usual} size */
function link({ lines, classes, output, steps }) {
  const source = [
    "#import <Foundation/Foundation.h>",
    ...repeat(lines, (i) => `int add${i}(int n) { return n * 3 + ${i}; }`),
    ...repeat(classes, (i) => `@interface C${i} : NSObject @end @implementation C${i} - (void)wave {} @end`),
    "int main(void) {",
    ...repeat(classes, (i) => `  [[C${i} new] wave];`),
    "  C0 *robot = [C0 new];",
    `  for (int i = 0; i < ${output}; i++) NSLog(@"%d: %@", i, robot);`,
    "  for (;;) {",
    "    [robot wave];",
    "    [robot hash];",
    "  }",
    "}",
  ];
  const commands = [`b ${source.length - 3}`, "run", ...repeat(steps, () => "next")];
  const work = {
    version: 1,
    files: [{ name: "main.m", text: source.join("\n") }],
    target: { arch: "arm64", platform: "macos", objc4: "818.2" },
    seed: 0,
    commands: commands.map((line) => ({ line })),
  };
  return `http://127.0.0.1:4175/#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}

/** Runs in the page, from its start. Each time ends when the stop has been painted. */
async function measure() {
  const stopped = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector("#status[data-state=stopped]")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, attributeFilter: ["data-state"] });
    });
  /** @param {string} id */
  const press = async (id) => {
    const times = [];
    for (let i = 0; i < 7; i++) {
      const start = performance.now();
      document.getElementById(id)?.click();
      times.push((await stopped()) - start);
    }
    return times;
  };
  const open = [await stopped()];
  Object.assign(window, { measured: { open, next: await press("next"), back: await press("back") } });
}

const server = await preview({ preview: { host: "127.0.0.1", port: 4175 }, logLevel: "silent" });
const browser = await chromium.launch({ executablePath: findChromium() });
const sizes = Object.entries(usual).map(([name, count]) => ({ name, size: { ...usual, [name]: 10 * count } }));
const cases = [{ name: "usual", size: usual }, ...sizes].map((each) => ({
  ...each,
  /** @type {{ open: number[], next: number[], back: number[] }[]} */
  results: [],
}));
for (let run = 0; run < runs; run++) {
  for (const { size, results } of cases) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(measure);
    await page.goto(link(size));
    const measured = await page.waitForFunction(() => Reflect.get(window, "measured"), null, { timeout: 120_000 });
    results.push(await measured.jsonValue());
    await page.close();
  }
}
await browser.close();
await server.close();

for (const { name, results } of cases) {
  const cells = /** @type {const} */ (["open", "next", "back"]).map((action) => {
    const time = median(results.flatMap((each) => each[action]));
    const usualTime = median(cases[0]?.results.flatMap((each) => each[action]) ?? []);
    return `${action} ${time.toFixed(0).padStart(5)} ms ${(time / usualTime).toFixed(1).padStart(4)}x`;
  });
  console.log(name.padEnd(8), cells.join("   "));
}
