// Run by the shipping tests, in a folder that has the npm package installed. It uses the package through
// Vite's development server, and in a worker that esbuild has bundled.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";
import { chromium } from "playwright-core";
import { createServer } from "vite";

const program = (suffix) => `
  import { run } from "puzzlepipe";
  import { init, solve } from "puzzlepipe/sort";
  import wasm from "puzzlepipe/puzzlepipe.wasm${suffix}";
  import sortWasm from "puzzlepipe/sort.wasm${suffix}";
  await init(sortWasm);
  const { report } = await run({ stage: [{ type: "parse", inputs: ["a.txt"] }] }, { "a.txt": "A;a.a;1" }, { wasm });
  console.log("result", solve({ tubes: ["ab", "ba", ""] }).moves.length, report.summary.levels);`;

writeFileSync("for-vite.js", program("?url"));
writeFileSync("index.html", '<script type="module" src="for-vite.js"></script>');
writeFileSync("for-esbuild.js", program(""));
await build({
  entryPoints: ["for-esbuild.js"],
  bundle: true,
  format: "esm",
  loader: { ".wasm": "file" },
  outdir: "public/built",
});
writeFileSync(join("public", "worker.html"), '<script>new Worker("built/for-esbuild.js", { type: "module" })</script>');

const server = await createServer({ logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  await server.listen();
  for (const name of ["index.html", "worker.html"]) {
    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(name, error));
    const result = page.waitForEvent("console", (message) => message.text().startsWith("result"));
    await page.goto(server.resolvedUrls.local[0] + name);
    assert.equal((await result).text(), "result 3 1");
  }
} finally {
  await browser.close();
  await server.close();
}
