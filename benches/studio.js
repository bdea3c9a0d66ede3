// Times the studio's page in Chromium, and prints the figures as JSON. `live.py` runs it.

import fs from "node:fs";
import { chromium } from "@playwright/test";
import config from "../tests/studio/playwright.config.js";
import { Studio } from "../tests/studio/studio.js";

const STEPS = 21;
const ART = 'sprites = ["art/oak.png", "art/pine.png", "art/rock.png"]\nrotate = [0, 360]';

const sceneOf = (side, keys) => `width = ${side}\nheight = ${side}\nbackground = "tan"\n[[layer]]\n${ART}\n${keys}\n`;
const quantile = (values, fraction) => values.toSorted((a, b) => a - b)[Math.floor(fraction * (values.length - 1))];

async function inStudio(browser, scene, measure) {
  const studio = new Studio(await browser.newPage({ viewport: config.use.viewport }));
  try {
    await studio.open(scene);
    return await measure(studio, studio.page);
  } finally {
    await studio.page.close();
    await studio.stop();
    fs.rmSync(studio.top, { recursive: true });
  }
}

/** Runs in the page: the milliseconds from a slider's new value to the frame that shows its run. */
async function followSlider(slider, value) {
  const { dataset } = document.getElementById("canvas");
  const before = dataset.run;
  const start = performance.now();
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
  while (dataset.run === before) {
    await new Promise((resolve) => setTimeout(resolve));
  }
  return performance.now() - start;
}

/** The milliseconds between the page's frames while `action` goes on. */
async function framesDuring(page, action) {
  await page.evaluate(() => {
    window.times = [];
    const note = (time) => window.times.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
  });
  await action();
  return page.evaluate(() => window.times.slice(1).map((time, index) => time - window.times[index]));
}

async function slider(_, page) {
  const times = [];
  for (let step = 1; step <= STEPS; step += 1) {
    times.push(await page.getByRole("slider", { name: "Count" }).evaluate(followSlider, 2000 + step));
    await page.waitForTimeout(50);
  }
  return quantile(times, 0.5);
}

async function panning(studio, page) {
  await studio.canvas.press("h");
  await studio.canvas.press("+");
  await studio.settled();
  await page.mouse.move(600, 400);
  await page.mouse.down();
  const frames = await framesDuring(page, async () => {
    for (let step = 0; step < 240; step += 1) {
      await page.mouse.move(600 + 250 * Math.sin(step / 20), 400 + 200 * Math.sin(step / 13));
    }
  });
  return quantile(frames, 0.95);
}

async function packed(studio, page) {
  const box = await page.getByRole("slider", { name: "Gap", exact: true }).boundingBox();
  const moveTo = (fraction) => page.mouse.move(box.x + box.width * fraction, box.y + box.height / 2);
  await moveTo(0.05);
  await page.mouse.down();
  const frames = await framesDuring(page, async () => {
    for (let step = 0; step < 90; step += 1) {
      await moveTo(0.12 + 0.06 * Math.sin(step / 3));
      await page.waitForTimeout(30);
    }
  });
  const released = performance.now();
  await page.mouse.up();
  await page.waitForFunction(() => document.getElementById("canvas").ariaBusy === "false", null, { timeout: 0 });
  const afterRelease = performance.now() - released;
  studio.beans("place", studio.scene, "-o", "fresh.png");
  return { longestFrame: Math.max(...frames), afterRelease, fresh: performance.now() - released - afterRelease };
}

const browser = await chromium.launch(config.use.launchOptions);
const figures = {
  slider: await inStudio(browser, sceneOf(2048, "size = 36\ncount = 2000"), slider),
  panningMany: await inStudio(browser, sceneOf(8192, "size = 20\ncount = 100000"), panning),
  panningFew: await inStudio(browser, sceneOf(8192, "size = 20\ncount = 100"), panning),
  ...(await inStudio(browser, sceneOf(1200, 'size = 64\nstrategy = "packed"\nfill = true'), packed)),
};
await browser.close();
console.log(JSON.stringify(figures));
