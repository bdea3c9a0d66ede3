// Hands that are quicker than the studio, or that do two things at once.

import fs from "node:fs";
import { difference, expect, SCENE, test } from "./studio.js";

const ZONES = ["a", "b", "c"].map(
  (name, index) => `\n[[zone]]\nname = "${name}"\ncircle = { x = ${100 + 150 * index}, y = 100, radius = 40 }\n`,
);
const field = (page, label) => page.getByRole("textbox", { name: label, exact: true });

/** Has every edit take a while, as on a slow disk. */
function delayEdits(page) {
  return page.route("**/api/change", (route) => setTimeout(() => route.continue(), 400));
}

async function saved(studio) {
  await expect(studio.page.locator("#saved")).toHaveText("Saved");
  await studio.settled();
  return studio.read();
}

test("a double click on Delete, or a held Delete key, deletes one thing", async ({ studio, page }) => {
  await studio.open(SCENE + ZONES.join(""));
  await studio.button("a").click();
  await studio.button("Delete").dblclick({ delay: 150 });
  expect(await saved(studio)).toBe(SCENE + ZONES[1] + ZONES[2]);
  await studio.button("b").click();
  for (let repeat = 0; repeat < 3; repeat += 1) {
    await page.keyboard.down("Delete");
    await saved(studio);
  }
  expect(studio.read()).toBe(SCENE + ZONES[2]);
});

test("an edit finds its table after those before it have moved that", async ({ studio, page }) => {
  await studio.open(`${SCENE}\n[[layer]]\nname = "beans"\ncount = 5\n`);
  await delayEdits(page);
  await studio.button("trees").press("Alt+ArrowDown");
  await page.keyboard.press("Alt+ArrowDown");
  await studio.type("Count", "7");
  expect(await saved(studio)).toMatch(/"rocks".*count = 30.*"beans"\ncount = 5.*"trees".*count = 7/s);
});

test("names that are added in quick succession are all kept", async ({ studio, page }) => {
  await studio.open(SCENE + ZONES.join(""));
  await delayEdits(page);
  await studio.type("Avoid", "a");
  await studio.type("Avoid", "b");
  expect(await saved(studio)).toContain('avoid = ["a", "b"]');
});

test("what is typed is saved by a click elsewhere, and that click counts", async ({ studio, page }) => {
  await studio.open();
  await field(page, "Count").fill("9");
  await studio.button("rocks").click({ delay: 800 });
  await expect(field(page, "Name")).toHaveValue("rocks");
  await field(page, "Count").fill("21");
  await studio.click(550, 300);
  await expect(field(page, "Name")).toHaveValue("pond");
  expect(await saved(studio)).toBe(SCENE.replace("12", "9").replace("count = 30", "count = 21"));

  await studio.button("trees").click();
  await field(page, "Count").fill("4");
  await page.keyboard.press("Control+e");
  await expect(page.locator("#toasts")).toContainText("Wrote");
  expect(JSON.parse(studio.read("wood.json")).placements).toHaveLength(25);
});

test("what is typed never lands in a layer that an editor has put in its place", async ({ studio, page }) => {
  await studio.open();
  await field(page, "Count").fill("9");
  const theirs = SCENE.replace("# The large", '[[layer]]\nname = "beans"\ncount = 5\n\n# The large');
  studio.write(studio.scene, theirs);
  await studio.button("beans").click();
  expect(await saved(studio)).toBe(theirs.replace("12", "9"));
});

test("a weight is typed whole while saved art renews the thumbnails", async ({ studio, page }) => {
  await studio.open();
  const saveArt = async (name) => {
    const palette = page.waitForResponse("**/api/palette");
    studio.copy(`examples/glade/art/${name}.png`, "art/pine.png");
    await palette;
    await studio.expectPictureOfPlace();
  };
  await field(page, "Weight of oak").selectText();
  await saveArt("rock");
  await page.keyboard.type("1");
  await saveArt("daisy");
  expect(studio.read()).toBe(SCENE);
  await page.keyboard.type("5\n");
  expect(await saved(studio)).toBe(SCENE.replace("oak.png:2", "oak.png:15"));
});

test("keys do not change the scene under a drag", async ({ studio, page }) => {
  await studio.open(SCENE + ZONES.join(""));
  await page.mouse.move(...(await studio.at(140, 100)));
  await page.mouse.down();
  await page.mouse.move(...(await studio.at(140, 150)), { steps: 3 });
  await page.keyboard.press("Delete");
  await page.mouse.up();
  expect(await saved(studio)).toContain(ZONES[1] + ZONES[2]);
  expect(studio.read()).toContain('name = "a"');
});

test("a held arrow key is one edit", async ({ studio, page }) => {
  await studio.open();
  const hold = async () => {
    for (let repeat = 0; repeat < 12; repeat += 1) {
      await page.keyboard.down("ArrowRight");
    }
    await page.keyboard.up("ArrowRight");
    const lines = difference(SCENE, await saved(studio));
    await studio.edit(() => page.keyboard.press("Control+z"));
    expect(studio.read()).toBe(SCENE);
    return lines;
  };
  await studio.click(550, 300);
  expect(await hold()).toContain("+circle = { x = 512, y = 300, radius = 50 }");
  const oak = studio.placed().find((sprite) => sprite.sprite === "oak");
  await studio.click(oak.x, oak.y);
  await expect(field(page, "Name")).toHaveValue("trees");
  expect(await hold()).toContain(`+x = ${oak.x + 12}`);
  await studio.button("trees").click();
  await page.getByRole("slider", { name: "Count" }).focus();
  expect(await hold()).toContain("+count = 24    # a dozen");
});

test("a stroke, an approval and an export wait for the run that a saved picture starts", async ({ studio, page }) => {
  await studio.open(SCENE.replace("count = 30\nsize = 18", 'fill = true\nsize = 50\nstrategy = "packed"'));
  const status = async () => (await fetch(`${studio.api}/status?after=0`)).json();
  // The request is on its way by then, so the page cannot know of that run.
  await page.route(/\/api\/(change|export)$/, async (route) => {
    const { asked } = await status();
    studio.write("art/rock.png", fs.readFileSync(studio.path("art/rock.png")));
    await expect.poll(async () => (await status()).asked, { intervals: [5] }).toBeGreaterThan(asked);
    await route.continue();
  });
  await studio.button("trees").click();
  await page.keyboard.press("b");
  expect(await studio.edit(() => studio.drag([100, 0], [100, 400]))).toEqual(['+mask = "scene.trees.mask.png"']);
  await studio.button("Export").click();
  await expect(page.getByRole("status")).toContainText("Wrote wood.png, wood.json");
  expect(studio.beans("place", "scene.toml", "--verify-outputs").status).toBe(0);
  expect(await studio.edit(() => studio.button("Approve").click())).toEqual(['+keep = "scene.approved.json"']);
});
