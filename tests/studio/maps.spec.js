// Dressing the maps of other editors.

import { expect, test } from "./studio.js";

const MAPS = [
  { kind: "an isometric map", map: "isle.tmx", art: "blocks.png", region: "Ground", output: "out.tmx" },
  { kind: "an LDtk level", map: "cave.ldtk", art: "land.png", region: "Land", output: "out.ldtk" },
];

for (const { kind, map, art, region, output } of MAPS) {
  test(`${kind} is shown, dressed and exported`, async ({ studio, page }) => {
    for (const name of [map, art]) {
      studio.copy(`fixtures/maps/${name}`, name);
    }
    await studio.open(`map = "${map}"
background = "map"
output = ["${output}"]

[[layer]]
name = "rocks"
sprites = ["art/rock.png"]
size = 14
count = 6
inside = ["${region}"]
`);
    await studio.expectPictureOfPlace();
    expect(await studio.edit(() => studio.type("Count", "8"))).toEqual(["-count = 6", "+count = 8"]);

    const [moved, erased] = studio.placed();
    await studio.canvas.press("e");
    await studio.edit(() => studio.click(erased.x, erased.y));
    await studio.canvas.press("v");
    expect(await studio.edit(() => studio.drag([moved.x, moved.y], [erased.x, erased.y]))).toContain("+[[pin]]");
    expect(studio.placed().filter((sprite) => sprite.pinned)).toHaveLength(1);

    await page.keyboard.press("Control+e");
    await expect(page.getByRole("status")).toContainText(`Wrote ${output}`);
    expect(studio.beans("check", output).status).toBe(0);
    expect(studio.beans("place", studio.scene, "--verify-outputs").status).toBe(0);
  });
}

test("a new scene on a map exports it dressed", async ({ studio, page }) => {
  for (const name of ["isle.tmx", "blocks.png"]) {
    studio.copy(`fixtures/maps/${name}`, name);
  }
  await studio.start("art/rock.png", "--size", "14", "--count", "5", "--map", "isle.tmx");
  await studio.visit();
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect.poll(() => studio.has("scene.toml")).toBe(true);
  await studio.expectPictureOfPlace();
  await page.keyboard.press("Control+e");
  await expect(page.getByRole("status")).toContainText("scene.dressed.tmx");
  expect(studio.beans("check", "scene.dressed.tmx").status).toBe(0);
});
