// The scene as the one source of truth: starting, approving, exporting, and changes from elsewhere.

import fs from "node:fs";
import { expect, SCENE, test } from "./studio.js";

test("images start a new scene, which is saved where the user says", async ({ studio, page }) => {
  const flags = ["art/oak.png:2", "art/rock.png", "--count", "20", "--size", "40", "--width", "500", "--height", "300"];
  const expected = JSON.parse(studio.beans("place", ...flags, "-o", "-").stdout).placements;
  await studio.start(...flags);
  await studio.visit();
  const save = async (name) => {
    await page.getByLabel("File name").fill(name);
    await page.keyboard.press("Enter");
  };
  await save("../elsewhere");
  await expect(page.getByRole("dialog")).toContainText("Choose a place in the folder");
  await save("art/oak");
  await expect(page.getByRole("dialog")).toContainText("oak.png exists already");
  await save("scenes/wood");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  studio.scene = "scenes/wood.toml";
  expect(studio.placed()).toEqual(expected);
  expect(await studio.edit(() => studio.type("Count", "9"))).toEqual(["-count = 20", "+count = 9"]);
});

test("an approved layout is revised, and exported as place would", async ({ studio, page }) => {
  await studio.open();
  const approved = studio.placed();
  expect(await studio.edit(() => studio.button("Approve").click())).toEqual(['+keep = "scene.approved.json"']);
  expect(studio.placed()).toEqual(approved);

  await studio.edit(() => studio.type("Count", "15"));
  expect(studio.placed()).toEqual(expect.arrayContaining(approved));
  expect(studio.placed()).toHaveLength(approved.length + 3);
  await studio.edit(() => studio.type("Name", "wood"));
  const renamed = approved.map((sprite) => ({ ...sprite, layer: sprite.layer.replace("trees", "wood") }));
  expect(studio.placed()).toEqual(expect.arrayContaining(renamed));

  await studio.button("rocks").click();
  const of = (layer, sprites) => sprites.filter((sprite) => sprite.layer === layer);
  expect(await studio.edit(() => studio.button("Reroll").click())).toContain('+redo = ["rocks"]');
  const rerolled = studio.placed();
  expect(rerolled).toEqual(expect.arrayContaining(of("wood", renamed)));
  expect(of("rocks", rerolled)).not.toEqual(of("rocks", approved));
  expect(await studio.edit(() => studio.button("Approve again").click())).toEqual(['-redo = ["rocks"]']);
  expect(studio.placed()).toEqual(rerolled);

  await page.keyboard.press("Control+e");
  await expect(page.getByRole("status")).toContainText("Wrote wood.png, wood.json");
  expect(studio.beans("place", "scene.toml", "--verify-outputs").status).toBe(0);
});

async function openVariations(studio) {
  await studio.open();
  await studio.button("Variations").click();
  await expect(studio.page.locator(".strip canvas[aria-busy=false]")).toHaveCount(6);
}

function thumbnails(page) {
  return page.locator(".strip canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
}

/** Keeps requests for thumbnails from the server, until the function that it gives is called. */
async function holdVariations(page) {
  let letThrough;
  const isLetThrough = new Promise((resolve) => {
    letThrough = resolve;
  });
  await page.route("**/api/variation", (route) => isLetThrough.then(() => route.continue()));
  return letThrough;
}

test("a variation is picked from thumbnails of other seeds", async ({ studio, page }) => {
  await openVariations(studio);
  expect(new Set(await thumbnails(page)).size).toBe(6);
  const third = page.getByRole("button", { name: /^Seed \d+$/ }).nth(2);
  const seed = await third.getAttribute("value");
  expect(await studio.edit(() => third.click())).toEqual([
    '-seed   = "wood"   # any text',
    `+seed   = ${seed}   # any text`,
  ]);
  await expect(third).toHaveAttribute("aria-pressed", "true");
});

test("a variation is picked before the others are drawn", async ({ studio, page }) => {
  await studio.open();
  const letThrough = await holdVariations(page);
  await studio.button("Variations").click();
  await studio.edit(() => page.locator(".strip button").first().click());
  letThrough();
  await expect(page.locator(".strip canvas[aria-busy=false]")).toHaveCount(6);
  await expect(page.locator("#toasts")).toBeEmpty();
});

test("thumbnails stay until saved art is drawn over them, and a click across that counts", async ({ studio, page }) => {
  await openVariations(studio);
  const before = await thumbnails(page);
  const third = page.getByRole("button", { name: /^Seed \d+$/ }).nth(2);
  await third.hover();
  await page.mouse.down();

  const letThrough = await holdVariations(page);
  studio.write("art/oak.png", fs.readFileSync(studio.path("art/daisy.png")));
  await expect(page.locator(".strip canvas[aria-busy=true]")).toHaveCount(6);
  expect(await thumbnails(page)).toEqual(before);
  letThrough();
  await expect.poll(async () => (await thumbnails(page)).filter((look) => before.includes(look))).toEqual([]);

  await expect(third).toBeFocused();
  const seed = await third.getAttribute("value");
  expect(await studio.edit(() => page.mouse.up())).toContain(`+seed   = ${seed}   # any text`);
});

test("a save in an editor shows, and an error keeps the last good picture", async ({ studio, page }) => {
  await studio.open();
  const replace = (name, content) => {
    studio.write("saving", content);
    fs.renameSync(studio.path("saving"), studio.path(name));
  };
  await studio.edit(() => replace("scene.toml", SCENE.replace("count = 12", "count = 7")));
  await expect(page.getByRole("textbox", { name: "Count" })).toHaveValue("7");
  replace("art/rock.png", fs.readFileSync(studio.path("art/daisy.png")));
  await studio.expectPictureOfPlace();

  const good = await studio.canvas.evaluate((canvas) => canvas.toDataURL());
  for (const [mistake, words] of [
    ["cuont = 12", "did you mean"],
    ["count = = 12", "scene.toml:16"],
  ]) {
    replace("scene.toml", SCENE.replace("count = 12", mistake));
    await expect(page.getByRole("alert")).toContainText(`16 | ${mistake}`);
    await expect(page.getByRole("alert")).toContainText(words);
    await studio.settled();
    expect(await studio.canvas.evaluate((canvas) => canvas.toDataURL())).toBe(good);
  }
  replace("scene.toml", SCENE.replace("rock.png", "later.png"));
  await expect(page.getByRole("alert")).toContainText("does not exist");
  replace("art/later.png", fs.readFileSync(studio.path("art/pine.png")));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await studio.expectPictureOfPlace();
});

test("a change made meanwhile, on disk or in another tab, is never overwritten", async ({ studio, page, context }) => {
  await studio.open();
  await studio.edit(() => studio.type("Gap", "2"));
  const slider = await page.getByRole("slider", { name: "Count" }).boundingBox();
  await page.mouse.move(slider.x + slider.width / 3, slider.y + slider.height / 2);
  await page.mouse.down();
  await expect(page.locator("#saved")).toHaveText("Editing…");
  const theirs = SCENE.replace("count = 12", "count = 4");
  studio.write("scene.toml", theirs);
  await page.mouse.up();
  await expect(page.getByRole("status")).toContainText("changed elsewhere");
  await expect(page.getByRole("textbox", { name: "Count" })).toHaveValue("4");
  await expect(studio.button("Undo")).toBeDisabled();
  expect(studio.read()).toBe(theirs);

  const second = await context.newPage();
  await studio.visit(second);
  await studio.type("Gap", "5", second);
  await page.bringToFront();
  await expect(page.getByRole("textbox", { name: "Gap", exact: true })).toHaveValue("5");
  await studio.edit(() => studio.type("Count", "6"));
  expect(studio.read()).toBe(SCENE.replace("count = 12", "count = 6").replace("0.5]\n", "0.5]\ngap = 5\n"));
});

test("an edit keeps the file's encoding, and outlives a killed studio", async ({ studio, page }) => {
  const encoded = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  await studio.open(encoded(SCENE));
  await studio.type("Count", "3");
  await expect(studio.button("Undo")).toBeEnabled();
  await studio.stop();
  expect(fs.readFileSync(studio.path("scene.toml"))).toEqual(encoded(SCENE.replace("count = 12", "count = 3")));
  await expect(page.getByRole("alert")).toContainText("The studio has stopped");
});

test("a flag replaces the scene's value, and the page says so", async ({ studio, page }) => {
  await studio.open(SCENE, "--count", "2");
  await expect(page.locator("#inspector")).toContainText("2, from --count");
  await expect(studio.button("rocks").locator("small")).toHaveText("2");
});
