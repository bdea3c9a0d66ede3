// Fills a square with circles by fast-2d-poisson-disk-sampling. Usage: poisson.js SIZE SIDE OUTPUT
const fs = require("node:fs");
const Sampler = require("fast-2d-poisson-disk-sampling");

const [size, side] = process.argv.slice(2, 4).map(Number);
const start = performance.now();

const points = new Sampler({ shape: [side - size, side - size], radius: size }).fill();
// Short numbers, as in a layout, are quicker to write.
for (const point of points) {
  point[0] = Math.round((point[0] + size / 2) * 100) / 100;
  point[1] = Math.round((point[1] + size / 2) * 100) / 100;
}
fs.writeFileSync(process.argv[4], JSON.stringify(points));

console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, placed: points.length }));
