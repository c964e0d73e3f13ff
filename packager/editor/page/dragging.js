// Dragging assets and folders, or files from outside, onto a folder.
"use strict";

/** @type {string[] | null} what is being dragged from within the page */
let draggedNames = null;

/**
 * The folder that a drop would go into, and the element that stands for it.
 * @param {DragEvent} event
 */
function dropPlace({ target, dataTransfer }) {
  if (!(target instanceof Element) || !(draggedNames || dataTransfer?.types.includes("Files"))) {
    return null;
  }
  const element = /** @type {HTMLElement | null} */ (target.closest("[data-folder], #assets"));
  const folder = element?.dataset.folder ?? currentFolder();
  const isPointless = draggedNames && (element === browser.list.element || draggedNames.every(
    (name) => folderAbove(name) === folder || (name.endsWith("/") && folder.startsWith(name))));
  return !element || folder.endsWith("#") || isPointless ? null : { element, folder };
}

/** @param {Element} [element] */
function markDropPlace(element) {
  for (const old of document.querySelectorAll(".drop-here")) old.classList.remove("drop-here");
  element?.classList.add("drop-here");
}

document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (!(target instanceof HTMLElement)) return;
  const { name, folder } = target.dataset;
  if (name && !selection.names.has(name)) choose([name]);
  draggedNames = name ? [...selection.names] : folder ? [folder.replace(/#$/, "")] : null;
  if (draggedNames) dataTransfer?.setData("text/plain", draggedNames.join("\n"));
});
document.addEventListener("dragend", () => {
  draggedNames = null;
  markDropPlace();
});
document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || markDropPlace());

// A file that is dropped anywhere else must not make the browser leave the editor.
document.addEventListener("dragover", (event) => {
  const place = dropPlace(event);
  markDropPlace(place?.element);
  event.preventDefault();
  if (!place && event.dataTransfer) event.dataTransfer.dropEffect = "none";
});
document.addEventListener("drop", (event) => {
  const place = dropPlace(event);
  const dropped = draggedNames ? { names: draggedNames }
    : { transfer: /** @type {DataTransfer} */ (event.dataTransfer) };
  event.preventDefault();
  draggedNames = null;
  markDropPlace();
  if (place) for (const listener of hooks.drops) listener(place.folder, dropped);
});
