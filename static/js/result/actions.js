// Copying a result's link, its menu of downloads, and for its owner, renaming, sharing and deleting it.
import { call } from "../api.js";
import { byId, onPress, tell } from "../dom.js";

const { id, name } = byId("actions")?.dataset ?? {}; // a saved page has none

onPress(byId("copy"), byId("problem"), async () => {
  // Browsers keep the clipboard from sites that are not on HTTPS.
  if (!navigator.clipboard)
    return prompt("Anyone with this link can read the result.", location.href);
  await navigator.clipboard.writeText(location.href);
  byId("copy").textContent = "Link copied";
});

const menu = document.querySelector("details.menu");
if (menu) {
  addEventListener("click", ({ target }) => menu.contains(target) || (menu.open = false));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

onPress(byId("rename"), byId("problem"), async () => {
  const chosen = prompt("A name for this run", name);
  if (!chosen) return;
  await call("PATCH", `/runs/${id}`, { name: chosen });
  location.reload();
});

onPress(byId("delete"), byId("problem"), async () => {
  if (!confirm("Delete this run for good? Its link will stop working for everyone.")) return;
  await call("DELETE", `/runs/${id}`);
  location.assign("/runs/");
});

byId("shares-text")?.addEventListener("change", async ({ target }) => {
  try {
    await call("PATCH", `/runs/${id}`, { shares_text: target.checked });
  } catch (error) {
    target.checked = !target.checked;
    tell(byId("problem"), error.message);
  }
});
