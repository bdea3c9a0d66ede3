// Working on the picture itself.

import fs from "node:fs";
import { expect, SCENE, test } from "./studio.js";

const numbers = (line) => line.match(/-?[\d.]+/g).map(Number);
const expectNear = (line, expected) => {
  const found = numbers(line);
  expect(found.length, line).toBe(expected.length);
  expect(Math.max(...found.map((number, index) => Math.abs(number - expected[index]))), line).toBeLessThan(3);
};

test("obstacles, zones and paths are drawn and reshaped", async ({ studio, page }) => {
  await studio.open();
  await studio.canvas.press("r");
  const rect = await studio.edit(() => studio.drag([40, 40], [240, 160]));
  expect(rect.slice(0, 2)).toEqual(["+[[obstacle]]", '+name = "obstacle"']);
  expectNear(rect[2], [40, 40, 200, 120]);
  expect(studio.placed().filter(({ x, y }) => x > 42 && x < 238 && y > 42 && y < 158)).toEqual([]);
  expectNear((await studio.edit(() => studio.drag([240, 160], [300, 200])))[1], [40, 40, 260, 160]);
  expectNear((await studio.edit(() => studio.drag([100, 100], [120, 130])))[1], [60, 70, 260, 160]);
  expectNear((await studio.edit(() => page.keyboard.press("Shift+ArrowLeft")))[1], [50, 70, 260, 160]);
  await studio.edit(() => page.keyboard.press("Delete"));
  expect(studio.read()).toBe(SCENE);

  await page.keyboard.press("l");
  await studio.click(20, 200);
  await studio.click(300, 220);
  await studio.click(620, 100);
  const path = await studio.edit(() => page.keyboard.press("Enter"));
  expectNear(path[2].replace(/width.*/, ""), [20, 200, 300, 220, 620, 100]);
  const bent = await studio.edit(() => studio.click(160, 210, { clickCount: 2 }));
  expectNear(bent[1].replace(/width.*/, ""), [20, 200, 160, 210, 300, 220, 620, 100]);

  await page.keyboard.press("p");
  await studio.button("Zone").click();
  const zone = await studio.edit(() => studio.drag([50, 250], [350, 250], [350, 390], [50, 390]));
  expect(zone[0]).toBe("+[[zone]]");
  await studio.button("rocks").click();
  expect(await studio.edit(() => studio.type("Inside", "zone"))).toEqual(['+inside = ["zone"]']);
  await studio.button("zone").click();
  expect(await studio.edit(() => studio.type("Name", "beach"))).toContain('+inside = ["beach"]');

  await studio.click(550, 300);
  expect((await studio.edit(() => studio.drag([550, 300], [570, 300])))[1]).toMatch(
    /x = 500, y = 300, radius = (69|70|71) /,
  );
});

test("a sprite is dragged, turned and resized into a pin, and erased", async ({ studio, page }) => {
  await studio.open();
  const before = studio.placed();
  const oak = before.find((sprite) => sprite.sprite === "oak");
  const lines = await studio.edit(() => studio.drag([oak.x, oak.y], [500, 300]));
  expect(lines.slice(0, 6)).toEqual([
    "+[[erase]]",
    `+circle = { x = ${oak.x}, y = ${oak.y}, radius = 0.01 }`,
    '+layers = ["trees"]',
    "+[[pin]]",
    '+layer = "trees"',
    '+sprite = "oak"',
  ]);
  const pin = () => studio.placed().find((sprite) => sprite.pinned);
  expect(pin()).toMatchObject({ scale: oak.scale, x: expect.closeTo(500, -1), y: expect.closeTo(300, -1) });
  expect(studio.placed().filter((sprite) => !sprite.pinned)).toEqual(before.filter((sprite) => sprite !== oak));

  const bounds = async () =>
    (await (await page.request.post(`${studio.api}/point`, { data: { pin: 0 } })).json()).bounds;
  const [, [right, bottom]] = await bounds();
  const { x, y } = pin();
  const resized = await studio.edit(() => studio.drag([x + right, y + bottom], [x + 1.5 * right, y + 1.5 * bottom]));
  expect(resized).toHaveLength(2);
  expect(pin().scale / oak.scale).toBeCloseTo(1.5, 1);

  const [[left, top], [farRight]] = await bounds();
  const zoom = Number(await studio.canvas.getAttribute("data-zoom"));
  const knob = [(left + farRight) / 2, top - 20 / zoom];
  await studio.edit(() => studio.drag([x + knob[0], y + knob[1]], [x - knob[1], y + knob[0]]));
  expect(Math.abs(pin().rotation - 90)).toBeLessThan(3);

  expect(await studio.edit(() => page.keyboard.press("ArrowUp"))).toEqual([`-y = ${y}`, `+y = ${y - 1}`]);
  await studio.edit(() => page.keyboard.press("Delete"));
  expect(studio.placed()).toEqual(before.filter((sprite) => sprite !== oak));
});

test("Escape takes back a drag", async ({ studio, page }) => {
  await studio.open();
  const [oak] = studio.placed();
  await page.mouse.move(...(await studio.at(oak.x, oak.y)));
  await page.mouse.down();
  await page.mouse.move(...(await studio.at(500, 300)), { steps: 3 });
  await expect(page.locator("#saved")).toHaveText("Editing…");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect(page.locator("#saved")).toHaveText("Saved");
  await studio.expectPictureOfPlace();
  expect(studio.read()).toBe(SCENE);
});

test("the eraser takes one layer's sprites and moves no other", async ({ studio }) => {
  await studio.open(SCENE.replace("count = 30", "count = 150"));
  const before = studio.placed();
  await studio.button("rocks").click();
  await studio.button("Erase").click();
  const lines = await studio.edit(() => studio.drag([0, 200], [640, 200]));
  expect([lines[0], lines[2], lines.length]).toEqual(["+[[erase]]", '+layers = ["rocks"]', 3]);
  const [, y, , , width] = numbers(lines[1]);
  const stays = (sprite) => sprite.layer === "trees" || Math.abs(sprite.y - y) >= width / 2;
  expect(before.filter(stays).length).toBeLessThan(before.length - 10);
  expect(studio.placed()).toEqual(before.filter(stays));
});

test("painted density gathers a layer, in a mask that undo takes back", async ({ studio, page }) => {
  await studio.open(SCENE.replace("count = 30", "count = 100").replace("size = 18", "size = 8"));
  await studio.button("rocks").click();
  await page.keyboard.press("b");
  expect(await studio.edit(() => studio.drag([100, 0], [100, 400]))).toEqual(['+mask = "scene.rocks.mask.png"']);
  const onStroke = () => studio.placed().filter(({ layer, x }) => layer === "rocks" && Math.abs(x - 100) < 34).length;
  expect(onStroke()).toBeGreaterThan(22);

  const mask = () => fs.readFileSync(studio.path("scene.rocks.mask.png"));
  const first = mask();
  await page.keyboard.down("Alt");
  await studio.drag([100, 0], [100, 400]);
  await page.keyboard.up("Alt");
  await expect.poll(() => mask().equals(first)).toBe(false);
  await studio.expectPictureOfPlace();
  expect(onStroke()).toBeLessThan(12);
  await page.keyboard.press("Control+z");
  await expect.poll(() => mask().equals(first)).toBe(true);
  await studio.edit(() => page.keyboard.press("Control+z"));
  expect(studio.has("scene.rocks.mask.png")).toBe(false);
});

/** The colours of a block of the page's canvas, row by row. */
function block(studio, left, top, side) {
  const read = (canvas, area) => [...new Uint32Array(canvas.getContext("2d").getImageData(...area).data.buffer)];
  return studio.canvas.evaluate(read, [left, top, side, side]);
}

test("magnified art shows whole, sharp pixels", async ({ studio, page }) => {
  await studio.open(
    SCENE.replace("scale = [0.4, 0.5]\n", "")
      .replace("count = 12", "count = 3")
      .replace("size = 18\n", "")
      .replace("count = 30", "count = 1"),
  );
  const [oak] = studio.placed();
  await studio.button("Actual pixels").click();
  await studio.settled();
  const box = await studio.canvas.boundingBox();
  await studio.button("Pan").click();
  await page.mouse.move(...(await studio.at(oak.x, oak.y)));
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 2 });
  await page.mouse.up();
  for (const _ of [2, 4, 8]) {
    await page.keyboard.press("+");
  }
  await studio.settled();
  await expect(page.locator("#zoom")).toHaveText("800%");
  const [x, y] = await studio.at(oak.x - 8, oak.y - 8);
  const pixels = await block(studio, x - box.x, y - box.y, 128);
  expect(new Set(pixels).size).toBeGreaterThan(3);
  expect(pixels).toEqual(pixels.map((_, index) => pixels[((index >> 10) << 10) + (index & 120)]));
});

test("a half-drop repeat is shown tiled", async ({ studio, page }) => {
  await studio.open(
    SCENE.replace("width = 640\nheight = 400", 'width = 200\nheight = 200\nrepeat = "half-drop"').replace(
      "count = 12",
      "count = 3",
    ),
  );
  await studio.button("Outlines").click();
  await page.keyboard.press("1");
  await studio.settled();
  const [left, top] = (await studio.canvas.getAttribute("data-corner")).split(",").map(Number);
  const tile = await block(studio, left, top, 200);
  expect(new Set(tile).size).toBeGreaterThan(100);
  expect(await block(studio, left + 200, top - 100, 200)).toEqual(tile);
  expect(await block(studio, left, top + 200, 200)).toEqual(tile);
});

test("each overlay shows on the picture", async ({ studio }) => {
  const extras = 'density = "radial"\n\n[[route]]\nname = "way"\nthrough = [[20, 200], [620, 200]]\nwidth = 20\n';
  const unmet = "[[zone]]\nrect = { x = 9, y = 9, width = 50, height = 50 }\nexpect = { min = 99 }\n";
  await studio.open(SCENE + extras + unmet);
  await studio.button("rocks").click();
  const look = async () => {
    await studio.settled();
    return studio.canvas.evaluate((canvas) => canvas.toDataURL());
  };
  const looks = [await look()];
  for (const name of ["Faults", "Outlines", "Colliders", "Regions", "Field", "Routes"]) {
    await studio.button(name).click();
    looks.push(await look());
  }
  expect(new Set(looks).size).toBe(looks.length);
});

test("a route's points are dragged, and its names stay", async ({ studio }) => {
  await studio.open(`${SCENE}\n[[route]]\nname = "walk"\nthrough = ["rocks", [30, 200]]\nwidth = 4\n`);
  await studio.button("walk").click();
  const [, line] = await studio.edit(() => studio.drag([30, 200], [60, 100]));
  expect(line).toContain('+through = ["rocks", [');
  expectNear(line, [60, 100]);
});

test("a shape and a slider keep their units", async ({ studio, page }) => {
  await studio.open(SCENE.replace("x = 500, y = 300", 'x = "1.5in", y = "25mm"').replace("size = 18", 'size = "2mm"'));
  await studio.button("pond").click();
  const moved = await studio.edit(() => studio.canvas.press("Shift+ArrowRight"));
  expect(moved[1]).toBe('+circle = { x = "1.533in", y = "25mm", radius = 50 }');
  await studio.button("rocks").click();
  const slider = page.getByRole("slider", { name: "Size", exact: true });
  expect((await studio.edit(() => slider.press("ArrowRight")))[1]).toBe('+size = "2.12mm"');
});

test("a pin that leaves its neighbours no room says so", async ({ studio, page }) => {
  await studio.open('width = 120\nheight = 120\n[[layer]]\nname = "all"\nstrategy = "grid"\nsize = 40\ncount = 9\n');
  await studio.edit(() => studio.drag([60, 60], [72, 72]));
  expect(studio.placed().length).toBeLessThan(9);
  await expect(page.getByRole("status")).toContainText("had no room left");
});

test("a pinned sprite outlives its place among the layer's sprites", async ({ studio, page }) => {
  await studio.open();
  const oak = studio.placed().find((sprite) => sprite.sprite === "oak");
  await studio.edit(() => studio.drag([oak.x, oak.y], [500, 300]));
  await studio.button("trees").click();
  const thumbnail = page.getByRole("group", { name: "Sprites" }).getByRole("button", { name: "oak" });
  expect(await studio.edit(() => thumbnail.click())).toContain('+sprite = "art/oak.png"');
  const oaks = studio.placed().filter((sprite) => sprite.sprite === "oak");
  expect(oaks).toMatchObject([{ pinned: true, scale: oak.scale }]);
});
