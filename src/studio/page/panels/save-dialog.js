// Asking where a new scene is to be saved, before any edit that could be lost.

import { make } from "../dom.js";
import { state } from "../model/state.js";
import { saveAs } from "../model/sync.js";

export function askWhereToSave() {
  const { name, folder } = state.status.file;
  const input = make("input", { type: "text", value: name, ariaLabel: "File name", required: true, spellcheck: false });
  const trouble = make("p", { className: "trouble", role: "alert" });
  const save = make("button", { className: "primary" }, "Save and start");
  const form = make(
    "form",
    {},
    make("h2", {}, "Where shall this scene be saved?"),
    make("p", {}, "Every edit is saved to it as you work, and beans place rebuilds the picture from it."),
    make("label", {}, make("small", {}, `In ${folder}`), input),
    trouble,
    save,
  );
  const dialog = document.body.appendChild(make("dialog", { ariaLabel: "Save the scene" }, form));
  form.onsubmit = async (event) => {
    event.preventDefault();
    save.disabled = true;
    try {
      await saveAs(input.value);
      dialog.close();
    } catch (error) {
      trouble.textContent = error instanceof Error ? error.message : String(error);
    }
    save.disabled = false;
  };
  dialog.onclose = () => (state.status.file.isSaved ? dialog.remove() : dialog.showModal());
  dialog.showModal();
  input.setSelectionRange(0, name.lastIndexOf("."));
}
