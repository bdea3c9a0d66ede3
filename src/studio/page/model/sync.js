// Keeping in step with the server: following its status, and sending edits one after another.

import { post, request } from "../api.js";
import { clearToasts, complain } from "../toast.js";
import { selected, successorOf } from "./scene.js";
import { state, subscribe, update } from "./state.js";

const RETRY_MILLISECONDS = 1000;
/** A draft whose picture takes longer than this gives way to a newer one. */
const DRAFT_PATIENCE = 300;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Set<number>} The revisions that this page has made. */
const ownRevisions = new Set();
/** The run whose picture is on the screen. */
let painted = 0;
/** @type {(() => void)[]} */
let listeners = [];

subscribe(wake);

function wake() {
  const waiting = listeners;
  listeners = [];
  for (const listener of waiting) {
    listener();
  }
}

/** @param {() => boolean} holds */
async function until(holds) {
  while (!holds()) {
    await new Promise((resolve) => listeners.push(() => resolve(null)));
  }
}

/** @param {number} run */
export function notePainted(run) {
  painted = run;
  wake();
}

/** @param {Status} status */
function receive(status) {
  if (status.serial < state.status.serial) {
    return;
  }
  const former = selected();
  state.status = status;
  // The selection follows its table when that is moved.
  const moved = successorOf(former);
  if (moved && moved.position !== former.position) {
    state.selection = { section: moved.section, position: moved.position };
  }
  update({ isConnected: true });
}

export async function follow() {
  // A page that was closed in the middle of a drag may have left its draft.
  if (state.status.isDraft) {
    await request("draft", { method: "DELETE" });
  }
  for (;;) {
    // A browser has few connections to one server, so a tab in the background holds none.
    while (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
    try {
      receive(await (await request(`status?after=${state.status.serial}`)).json());
    } catch {
      update({ isConnected: false });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

/**
 * The revision that the user saw, with this page's own edits since. After a change from elsewhere it
 * is outdated, and the server refuses it.
 * @param {number} seen
 * @returns {number}
 */
function revisionAfter(seen) {
  return ownRevisions.has(seen + 1) ? revisionAfter(seen + 1) : seen;
}

/**
 * Does the work once all before it is done. Gives null if it fails, which the user is told.
 * @template T
 * @param {(revision: number) => Promise<T>} work
 * @param {number} [seen]
 * @returns {Promise<T | null>}
 */
export function inTurn(work, seen = state.status.file.revision) {
  const done = queue
    .then(() => work(revisionAfter(seen)))
    .catch((error) => {
      complain(error);
      return null;
    });
  queue = done;
  return done;
}

/** Returns once the server has placed the latest scene. */
export function caughtUp() {
  return until(() => state.status.answered === state.status.asked || !state.isConnected);
}

/**
 * @param {string} path
 * @param {() => object} body
 * @param {number} [seen]
 */
async function save(path, body, seen) {
  update({ unsaved: state.unsaved + 1 });
  const isSaved = await inTurn(async (revision) => {
    /** @type {Status} */
    const status = await (await post(path, { revision, ...body() })).json();
    if (status.file.revision > revision) {
      ownRevisions.add(revision + 1);
    }
    receive(status);
    return true;
  }, seen);
  update({ unsaved: state.unsaved - 1 });
  return isSaved === true;
}

/**
 * Saves a change, and says whether that worked.
 * @param {string} label What undo calls it.
 * @param {() => Change} plan It is asked in its turn, so that it sees the edits before it.
 * @param {number} [seen]
 */
export function commit(label, plan, seen) {
  return save("change", () => ({ label, ...plan() }), seen);
}

/** @param {"undo" | "redo"} direction */
export function go(direction) {
  clearToasts();
  return save("history", () => ({ direction }));
}

/** @param {string} name */
export async function saveAs(name) {
  receive(await (await post("save", { name })).json());
}

/** @type {{drag: Drag<number>, steps: number} | null} */
let heldKey = null;

/**
 * A key that is held is one edit, which grows by a step with each repeat.
 * @param {() => Drag<number>} begin
 */
export function holdKey(begin) {
  heldKey ??= { drag: begin(), steps: 0 };
  heldKey.steps += 1;
  heldKey.drag.move(heldKey.steps);
}

export function releaseKey() {
  const held = heldKey;
  heldKey = null;
  held?.drag.end(held.steps, true);
}

/** An edit that is shown while it is being made, and saved at its end. */
export class Gesture {
  #seen = state.status.file.revision;
  /** @type {(() => Change) | null} The latest that is not yet sent. */
  #next = null;
  #isSending = false;
  #hasDraft = false;

  /** @param {() => Change} plan */
  preview(plan) {
    this.#next = plan;
    if (!this.#isSending) {
      this.#send();
    }
  }

  /**
   * @param {string} label
   * @param {() => Change} plan
   */
  async commit(label, plan) {
    this.#next = null;
    const isSaved = await commit(label, plan, this.#seen);
    if (!isSaved) {
      this.cancel();
    }
    return isSaved;
  }

  cancel() {
    this.#next = null;
    inTurn(async () => this.#hasDraft && receive(await (await request("draft", { method: "DELETE" })).json()));
  }

  /** One at a time, so that a quick scene shows every one that is sent, and a slow one queues none. */
  async #send() {
    this.#isSending = true;
    while (this.#next) {
      const plan = this.#next;
      this.#next = null;
      const run = await inTurn(async (revision) => {
        this.#hasDraft = true;
        receive(await (await post("draft", { revision, ...plan() })).json());
        return state.status.asked;
      }, this.#seen);
      const hasFailed = () => state.status.answered >= (run ?? 0) && state.status.error !== null;
      const isShown = until(() => painted >= (run ?? 0) || hasFailed());
      await Promise.race([isShown, new Promise((resolve) => setTimeout(resolve, DRAFT_PATIENCE))]);
    }
    this.#isSending = false;
  }
}
