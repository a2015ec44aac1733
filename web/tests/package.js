// Run by the shipping tests, in a folder that has the npm package installed, with the binary on the path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const installed = join(process.cwd(), "node_modules/puzzlepipe");
const { run } = await import(pathToFileURL(join(installed, "browser.js")));

// It takes all that the app's module lacks: a glob, an expression, a template and a stage of configs.
const config = `
  format.list = { game = "vexed", extensions = ["list"], template = "list.jinja" }
  stage = [
    { type = "parse", inputs = ["packs/*.txt"] },
    { type = "solve" },
    { type = "verify" },
    { type = "select", where = "length > 1" },
    { type = "emit", format = "list", output = "{stem}.list" },
    { type = "emit", format = "png", output = "{stem}.png" },
  ]`;
const files = {
  "packs/one.txt": "Short;a.a;1\nLong;b...b;9\n",
  "list.jinja": "{% for level in pack.levels %}{{ level.title }}{% endfor %}",
};
const expected = JSON.parse(execFileSync("puzzlepipe", ["job"], { input: JSON.stringify({ config, files }) }));
assert.equal(expected.files["one.list"].text, "Long");

/** Vector code may round a pixel otherwise. */
function assertSame(reply) {
  assert.deepEqual(reply.report, expected.report);
  assert.deepEqual(reply.files["one.list"], expected.files["one.list"]);
  assert.equal(reply.files["one.png"].base64.slice(0, 32), expected.files["one.png"].base64.slice(0, 32));
}

assertSame(await run(config, files));
assertSame(await run(config, { ...files, "packs/one.txt": Buffer.from(files["packs/one.txt"], "latin1") }));
await assert.rejects(run({ stage: [{ type: "slove" }] }), /did you mean `solve`/);

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(pathname === "/" ? { contentType: "text/html", body: "" } : { path: installed + pathname });
  });
  await page.goto("http://localhost/");
  assertSame(await page.evaluate(async (job) => (await import("/browser.js")).run(...job), [config, files]));
} finally {
  await browser.close();
}
