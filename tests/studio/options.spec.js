// Changing options and layers.

import fs from "node:fs";
import path from "node:path";
import { expect, REPO, SCENE, test } from "./studio.js";

test("the picture follows a slider, and the file changes once it is let go", async ({ studio, page }) => {
  await studio.open();
  const tally = studio.button("trees").locator("small");
  const box = await page.getByRole("slider", { name: "Count" }).boundingBox();
  const y = box.y + box.height / 2;
  await page.mouse.move(box.x + box.width * 0.15, y);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.3, y, { steps: 5 });
  const count = await page.getByRole("slider", { name: "Count" }).inputValue();
  expect(Number(count)).toBeGreaterThan(20);
  await expect(tally).toHaveText(count);
  expect(studio.read()).toBe(SCENE);

  expect(await studio.edit(() => page.mouse.up())).toEqual([
    "-count = 12    # a dozen",
    `+count = ${count}    # a dozen`,
  ]);
  await studio.edit(() => page.keyboard.press("Control+z"));
  expect(studio.read()).toBe(SCENE);
  await studio.edit(() => page.keyboard.press("Control+Shift+z"));
  expect(studio.read()).toContain(`count = ${count}`);
});

test("each kind of control writes its own key alone", async ({ studio, page }) => {
  await studio.open();
  const find = (words) => page.getByLabel("Find an option").fill(words);
  expect(await studio.edit(() => page.getByLabel("Strategy", { exact: true }).selectOption("poisson"))).toEqual([
    '+strategy = "poisson"',
  ]);
  expect(await studio.edit(() => page.getByRole("slider", { name: "Gap", exact: true }).press("ArrowRight"))).toEqual([
    "+gap = 1",
  ]);
  expect(await studio.edit(() => studio.type("Scale", "0.3..0.5"))).toEqual([
    "-scale = [0.4, 0.5]",
    "+scale = [0.3, 0.5]",
  ]);
  expect(await studio.edit(() => page.getByLabel("Fill", { exact: true }).check())).toEqual([
    "-count = 12    # a dozen",
    "+fill = true",
  ]);
  expect(await studio.edit(() => studio.button("Add tint").click())).toEqual(['+tint = ["#e9a23b"]']);
  expect(await studio.edit(() => studio.button("Clear tint").click())).toEqual(['-tint = ["#e9a23b"]']);
  await find("ignore");
  expect(await studio.edit(() => studio.type("Ignore", "pond"))).toEqual(['+ignore = ["pond"]']);

  await studio.button("rocks").click();
  expect(await studio.edit(() => studio.type("Gap to pond", "20"))).toEqual([
    "-gap-to = { trees = 3, pond = 8 }",
    "+gap-to = { trees = 3, pond = 20 }",
  ]);
  await find("near");
  await studio.type("Near to", "trees");
  expect(await studio.edit(() => studio.type("Near within", "30"))).toEqual(['+near = { to = "trees", within = 30 }']);

  await studio.button("Scene").click();
  expect(await studio.edit(() => studio.type("Background", "tan"))).toEqual([
    '-background = "#7aa85a"',
    '+background = "tan"',
  ]);
});

test("every option of a layer and of the scene has a control", async ({ studio, page }) => {
  await studio.open();
  const { properties } = JSON.parse(fs.readFileSync(path.join(REPO, "schemas/scene.schema.json")));
  const withControls = () =>
    page
      .locator("#inspector [data-words]:has(input, select, button:not(.clear))")
      .evaluateAll((rows) => rows.map((row) => row.dataset.words.split(" ")[0]).sort());
  const ofLayer = Object.keys(properties.layer.items.properties).filter((key) => key !== "name");
  expect(await withControls()).toEqual(ofLayer.sort());
  await studio.button("Scene").click();
  const tables = ["layer", "obstacle", "zone", "field", "route", "pin", "erase", "include"];
  expect(await withControls()).toEqual(
    Object.keys(properties)
      .filter((key) => !tables.includes(key))
      .sort(),
  );
});

test("layers are added, renamed, reordered, rerolled and deleted", async ({ studio, page }) => {
  await studio.open();
  expect(await studio.edit(() => studio.type("Name", "<b>oaks</b>"))).toEqual([
    '-name = "trees"',
    '+name = "<b>oaks</b>"',
    "-gap-to = { trees = 3, pond = 8 }",
    '+gap-to = { "<b>oaks</b>" = 3, pond = 8 }',
  ]);
  await expect(page.locator("#contents .name").nth(1)).toHaveText("<b>oaks</b>");
  await expect(page.locator("#contents b")).toHaveCount(0);

  expect(await studio.edit(() => studio.button("Add a layer").click())).toEqual([
    "+[[layer]]",
    '+name = "layer"',
    "+count = 30",
  ]);
  const unordered = studio.read();
  await studio.edit(() => studio.button("layer").dragTo(studio.button("rocks")));
  expect(studio.placed().at(-1).layer).toBe("rocks");
  await studio.edit(() => studio.button("layer").press("Alt+ArrowDown"));
  expect(studio.read()).toBe(unordered);

  const others = () => studio.placed().filter((sprite) => sprite.layer !== "layer");
  const before = others();
  expect(await studio.edit(() => studio.button("Reroll").click())).toEqual([expect.stringMatching(/^\+seed = \d+$/)]);
  expect(others()).toEqual(before);

  await studio.button("<b>oaks</b>").click();
  await studio.edit(() => studio.button("Delete").click());
  expect(studio.read()).toContain("# The large ones come first.\n");
  expect(studio.read()).toContain("gap-to = { pond = 8 }\n");
  expect(studio.read()).not.toContain("oak");
});

test("hiding a layer changes the view and not the file", async ({ studio, page }) => {
  await studio.open();
  const rock = studio.placed().find((sprite) => sprite.layer === "rocks");
  await page.mouse.move(...(await studio.at(rock.x, rock.y)));
  await expect(page.getByRole("tooltip")).toContainText("rock in rocks");
  const shown = await studio.canvas.evaluate((canvas) => canvas.toDataURL());
  await studio.button("Hide rocks").click();
  await studio.settled();
  expect(await studio.canvas.evaluate((canvas) => canvas.toDataURL())).not.toBe(shown);
  expect(studio.read()).toBe(SCENE);
  await studio.button("Show rocks").click();
  await studio.expectPictureOfPlace();
});

test("sprites are chosen from thumbnails, or dropped on the page", async ({ studio, page }) => {
  await studio.open(SCENE.replace('["art/rock.png"]', '"art/"'));
  await studio.button("rocks").click();
  await expect(studio.button("daisy").locator("img")).toHaveJSProperty("naturalWidth", 96);
  expect(await studio.edit(() => studio.button("oak").click())).toEqual([
    '-sprites = "art/"',
    '+sprites = ["art/daisy.png", "art/pine.png", "art/rock.png"]',
  ]);
  await studio.button("trees").click();
  await studio.edit(() => studio.button("daisy").click());
  await studio.edit(() => studio.type("Weight of oak", "5"));
  expect(studio.read()).toContain('sprites = ["art/oak.png:5", "art/pine.png", "art/daisy.png"]');

  const drop = async (selector, name, file) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...fs.readFileSync(file)]],
    );
    await page.dispatchEvent(selector, "drop", { dataTransfer });
  };
  const tent = path.join(REPO, "examples/glade/art/tent.png");
  await studio.edit(() => drop("#canvas", "rock.png", studio.path("art/rock.png")));
  expect(studio.read()).toContain('"art/daisy.png", "art/rock.png"]');
  expect(await studio.edit(() => drop("#contents", "my tent.png", tent))).toContain(
    '+sprites = ["scene-art/my tent.png"]',
  );
  expect(fs.readFileSync(studio.path("scene-art/my tent.png"))).toEqual(fs.readFileSync(tent));
});

test("a shortfall says why, and offers a count that fits", async ({ studio, page }) => {
  await studio.open(SCENE.replace("count = 12 ", "count = 900 "));
  const notice = page.locator(".notice.short").first();
  await expect(notice).toContainText(/trees: \d+ of 900 fit\. They cover \d+% of their space/);
  await studio.button("Export").click();
  await expect(page.getByRole("status")).toContainText("Nothing was written");
  const lines = await studio.edit(() => notice.getByRole("button", { name: /^Use \d+$/ }).click());
  expect(lines).toEqual(["-count = 900    # a dozen", expect.stringMatching(/^\+count = \d+ {4}# a dozen$/)]);
  const { layers } = JSON.parse(studio.beans("place", "scene.toml", "--report", "json").stdout);
  expect(layers[0].placed).toBeGreaterThanOrEqual(layers[0].required);
});

test("a layer of an included scene is amended, and that scene is left alone", async ({ studio }) => {
  studio.write("base.toml", SCENE);
  await studio.open('include = "base.toml"\n');
  expect(await studio.edit(() => studio.type("Count", "5"))).toEqual(["+[[layer]]", '+name = "trees"', "+count = 5"]);
  expect(studio.read("base.toml")).toBe(SCENE);
});
