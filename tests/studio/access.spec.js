// What the server refuses. Every request goes to the port of the test's own studio.

import fs from "node:fs";
import http from "node:http";
import { expect, SCENE, test } from "./studio.js";

function ask(studio, path, { headers = {}, body } = {}) {
  const { hostname, port } = new URL(studio.address);
  const method = body === undefined ? "GET" : "POST";
  const options = { hostname, port, path, method, headers: { "content-type": "application/json", ...headers } };
  return new Promise((resolve, reject) => {
    const request = http.request(options, (response) => resolve(response.resume().statusCode));
    request.on("error", reject).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
}

const setting = (key, value, revision = 0) => ({
  revision,
  edits: [{ op: "set", entry: { section: "layer", index: 0 }, key, value }],
});

test("it wants its token, its own host and its own origin", async ({ studio }) => {
  await studio.open();
  const { hostname, port, search, origin } = new URL(studio.address);
  const api = new URL(studio.api).pathname;
  const wrong = "0".repeat(32);
  expect(hostname).toBe("127.0.0.1");
  expect(await ask(studio, `/${search}`)).toBe(200);
  expect(await ask(studio, `${api}/settings`, { headers: { host: `localhost:${port}`, origin } })).toBe(200);
  for (const path of ["/", "/?token=", `/?token=${wrong}`, "/main.js", "/api/settings", `/${wrong}/api/settings`]) {
    expect(await ask(studio, path), path).toBe(403);
  }
  for (const headers of [
    { host: `other.example:${port}` },
    { host: `localhost.example:${port}` },
    { host: "127.0.0.1" },
    { origin: "http://other.example" },
    { origin: `${origin}0` },
    { origin: "null" },
  ]) {
    expect(await ask(studio, `/${search}`, { headers })).toBe(403);
    expect(await ask(studio, `${api}/change`, { headers, body: setting("count", 1) })).toBe(403);
  }
  expect(await ask(studio, "/api/change", { body: setting("count", 1) })).toBe(403);
  expect(studio.read()).toBe(SCENE);
  expect(await ask(studio, `${api}/change`, { body: setting("count", 1) })).toBe(200);
});

test("it serves only what the scene uses, and the page can name nothing else outside its folder", async ({
  studio,
}) => {
  const art = fs.readFileSync(studio.path("art/oak.png"));
  studio.write("../private.png", art);
  studio.copy("examples/glade/art/oak.png", "../shared/elm.png");
  fs.symlinkSync(studio.top, studio.path("link"));
  await studio.open(SCENE.replace("art/rock.png", "../shared/elm.png"));
  const api = new URL(studio.api).pathname;
  await expect(studio.button("elm")).toBeVisible();
  expect(await ask(studio, `${api}/thumbnail?input=art/oak.png`)).toBe(200);
  for (const input of ["art/daisy.png", "../private.png", "scene.toml"]) {
    expect(await ask(studio, `${api}/thumbnail?input=${input}`), input).toBe(403);
    expect(await ask(studio, `${api}/../${input}`), input).toBe(404);
  }
  for (const [key, value] of [
    ["sprites", ["../private.png:2"]],
    ["sprites", `${studio.top}/private.png`],
    ["sprites", "link/private.png"],
    ["sprites", "../*.png"],
    ["sprites", "..\\private.png"],
    ["density", "invert:../private.png"],
    ["gap-to", { "../private.png": 1 }],
    ["near", { to: "../private.png#alpha", within: 1 }],
  ]) {
    for (const route of ["change", "draft"]) {
      expect(await ask(studio, `${api}/${route}`, { body: setting(key, value) }), `${route} ${value}`).toBe(403);
    }
  }
  const layers = { op: "set", key: "layer", value: [{ sprites: "../private.png" }] };
  expect(await ask(studio, `${api}/change`, { body: { revision: 0, edits: [layers] } })).toBe(403);
  expect(await ask(studio, `${api}/art?revision=0&name=../new.png`, { body: art })).toBe(403);
  expect(await ask(studio, `${api}/art?revision=0&name=new.sh`, { body: art })).toBe(400);
  expect(fs.readdirSync(studio.top).sort()).toEqual(["private.png", "project", "shared"]);
  expect(await ask(studio, `${api}/change`, { body: setting("sprites", "../shared/elm.png:2") })).toBe(200);
});

test("it exports outside its folder only what the scene did when it was opened", async ({ studio, page }) => {
  const withOutput = (name) => SCENE.replace('"wood.png"', `"${name}"`);
  await studio.open(withOutput("../first.png"));
  await studio.button("Export").click();
  await expect(page.getByRole("status")).toContainText("Wrote ../first.png");

  await studio.edit(() => studio.write("scene.toml", withOutput("../second.png")));
  await studio.button("Export").click();
  await expect(page.getByRole("status")).toContainText("was no output when the studio started");
  expect([studio.has("../first.png"), studio.has("../second.png")]).toEqual([true, false]);
});
