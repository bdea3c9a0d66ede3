// Requests to the server. A refusal becomes an error with the server's words.

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function request(path, init) {
  const response = await fetch(`api/${path}`, init);
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export function post(path, body, signal) {
  const headers = { "content-type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal: signal ?? null });
}

/**
 * @param {Response} response Rows of red, green, blue and alpha.
 * @param {number} width
 */
export async function pixelsOf(response, width) {
  return new ImageData(new Uint8ClampedArray(await response.arrayBuffer()), width);
}
