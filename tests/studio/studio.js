// A studio on a folder of its own, and what a user does with it.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { test as base, expect } from "@playwright/test";

export const REPO = path.resolve(import.meta.dirname, "../..");
const BEANS = process.env.BEANS_UNDER_TEST ?? path.join(REPO, "target/debug/beans");

export const SCENE = `# A small wood.
seed   = "wood"   # any text
width = 640
height = 400
background = "#7aa85a"
output = ["wood.png", "wood.json"]

[[obstacle]]
name = "pond"
circle = { x = 500, y = 300, radius = 50 }

# The large ones come first.
[[layer]]
name = "trees"
sprites = ["art/oak.png:2", "art/pine.png"]
count = 12    # a dozen
scale = [0.4, 0.5]

[[layer]]
name = "rocks"
sprites = ["art/rock.png"]
count = 30
size = 18
gap-to = { trees = 3, pond = 8 }
`;

export class Studio {
  constructor(page) {
    this.page = page;
    this.top = fs.mkdtempSync(path.join(os.tmpdir(), "beans-studio-"));
    this.folder = path.join(this.top, "project");
    for (const name of ["oak", "pine", "rock", "daisy"]) {
      this.copy(`examples/glade/art/${name}.png`, `art/${name}.png`);
    }
    this.scene = "scene.toml";
    this.canvas = page?.locator("#canvas");
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  /** From the repository, with its old date: the studio reads a file that is brand new once more, later. */
  copy(source, name) {
    fs.cpSync(path.join(REPO, source), this.path(name), { preserveTimestamps: true });
  }

  read(name = this.scene) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  async start(...inputs) {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] };
    this.process = spawn(BEANS, ["studio", "--no-open", "-q", ...inputs], options);
    [this.address] = await once(readline.createInterface(this.process.stdout), "line");
    const url = new URL(this.address);
    this.api = `${url.origin}/${url.searchParams.get("token")}/api`;
  }

  async open(text = SCENE, ...flags) {
    this.write(this.scene, text);
    await this.start(this.scene, ...flags);
    await this.visit();
  }

  async visit(page = this.page) {
    // Spares a build while the page is worked on.
    if (process.env.BEANS_PAGE) {
      await page.route(/\.(js|css)$/, (route) => {
        const [, , ...parts] = new URL(route.request().url()).pathname.split("/");
        return route.fulfill({ path: path.join(process.env.BEANS_PAGE, ...parts) });
      });
    }
    await page.goto(this.address);
    await this.settled(page);
  }

  async settled(page = this.page) {
    await expect(page.locator("#canvas")).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
  }

  async stop() {
    if (this.process?.exitCode === null && this.process.signalCode === null) {
      this.process.kill("SIGKILL");
      await once(this.process, "exit");
    }
  }

  beans(...parts) {
    return spawnSync(BEANS, parts, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 28 });
  }

  /** The placements that `beans place` gives for the saved scene. */
  placed() {
    return JSON.parse(this.beans("place", this.scene, "--partial", "-o", "-").stdout).placements;
  }

  /** Where a point of the canvas is on the page. */
  async at(x, y) {
    const box = await this.canvas.boundingBox();
    const { zoom, corner } = await this.canvas.evaluate((canvas) => ({ ...canvas.dataset }));
    const [left, top] = corner.split(",").map(Number);
    return [box.x + left + x * zoom, box.y + top + y * zoom];
  }

  async drag(first, ...rest) {
    await this.page.mouse.move(...(await this.at(...first)));
    await this.page.mouse.down();
    for (const point of rest) {
      await this.page.mouse.move(...(await this.at(...point)), { steps: 4 });
    }
    await this.page.mouse.up();
  }

  async click(x, y, options) {
    await this.page.mouse.click(...(await this.at(x, y)), options);
  }

  button(name, page = this.page) {
    return page.getByRole("button", { name, exact: true });
  }

  async type(label, text, page = this.page) {
    const field = page.locator("#inspector input[type=text]").and(page.getByLabel(label, { exact: true }));
    await field.fill(text);
    await field.press("Enter");
  }

  /**
   * Does something that changes the scene's file, and gives the lines that left it and came into it.
   * The page must then show what `beans place` draws.
   */
  async edit(action) {
    const before = this.read();
    await action();
    await expect.poll(() => this.read()).not.toBe(before);
    await this.expectPictureOfPlace();
    return difference(before, this.read());
  }

  /** The pixels on the page's own canvas, at actual size and with nothing over them, against the PNG. */
  async expectPictureOfPlace() {
    const shot = path.join(this.top, "placed.png");
    fs.rmSync(shot, { force: true });
    const { status, stderr } = this.beans("place", this.scene, "--partial", "-o", shot);
    expect(status, stderr).toBeLessThan(2);
    const png = [...fs.readFileSync(shot)];
    await expect.poll(() => this.page.evaluate(differingPixels, png)).toBe(0);
    await this.settled();
  }
}

/** Runs in the page, and draws with the page's own modules. Leaves the view as it was. */
async function differingPixels(png) {
  const load = (name) => import(new URL(name, document.baseURI).href);
  const [{ state, update }, { camera, canvas }, picture] = await Promise.all(
    ["model/state.js", "stage/camera.js", "stage/picture.js"].map(load),
  );
  const expected = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const pixels = (draw) => {
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    draw(context);
    return new Uint32Array(context.getImageData(0, 0, expected.width, expected.height).data.buffer);
  };
  const view = { ...camera };
  const { tool, overlays, selection } = state;
  const isPlain = tool !== "paint" && !["field", "route"].includes(selection.section);
  Object.assign(camera, { zoom: 1, corner: [0, 0], isFitted: false });
  update({ overlays: new Set(), ...(isPlain ? {} : { tool: "select", selection: { section: "scene", position: 0 } }) });
  while (!picture.isCurrent()) {
    await new Promise(requestAnimationFrame);
  }
  const shown = pixels(picture.drawPicture);
  Object.assign(camera, view);
  update({ overlays, ...(isPlain ? {} : { tool, selection }) });
  const drawn = pixels((context) => context.drawImage(expected, 0, 0));
  return drawn.filter((pixel, index) => pixel >>> 24 === 255 && pixel !== shown[index]).length;
}

/** The lines of a shortest edit script, each after `-` or `+`. */
export function difference(before, after) {
  const [a, b] = [before, after].map((text) => text.split("\n"));
  const common = Array.from({ length: a.length + 1 }, () => new Array(b.length + 1).fill(0));
  for (let i = a.length - 1; i >= 0; i -= 1) {
    for (let j = b.length - 1; j >= 0; j -= 1) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const lines = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      [i, j] = [i + 1, j + 1];
    } else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) {
      lines.push(`-${a[i++]}`);
    } else {
      lines.push(`+${b[j++]}`);
    }
  }
  return lines.filter((line) => line !== "+");
}

export const test = base.extend({
  studio: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
    const studio = new Studio(page);
    await use(studio);
    await page.close();
    await studio.stop();
    fs.rmSync(studio.top, { recursive: true });
    expect(errors).toEqual([]);
  },
});

export { expect };
