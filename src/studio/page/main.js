// The page's start. `model/` holds the scene and edits it, `stage/` is the picture and its tools,
// `panels/` are what lies around that, and `controls/` are made from the table of options.

import { saveTyping } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { state } from "./model/state.js";
import { follow } from "./model/sync.js";
import { startBars } from "./panels/bars.js";
import { startContents } from "./panels/contents.js";
import { startInspector } from "./panels/inspector.js";
import { startNotices } from "./panels/notices.js";
import { askWhereToSave } from "./panels/save-dialog.js";
import { acceptDrops, followPalette } from "./panels/sprites.js";
import { startVariations } from "./panels/variations.js";
import { startStage } from "./stage/stage.js";

startStage();
startBars();
startContents();
startInspector();
startNotices();
startVariations();
followPalette();
acceptDrops();
listenToKeys();
if (!state.status.file.isSaved) {
  askWhereToSave();
}
addEventListener("beforeunload", (event) => {
  saveTyping();
  if (state.unsaved > 0 && state.isConnected) {
    event.preventDefault();
  }
});
addEventListener("pagehide", () => state.status.isDraft && fetch("api/draft", { method: "DELETE", keepalive: true }));
follow();
