// Adding files to the project, from a drop or from the browser's file chooser.
"use strict";

/** @typedef {{path: string, file: File}} NewFile */

const uploadProgress = having(make("span", "quiet"), { id: "uploading", role: "status" });

/**
 * A dropped file, or those in a dropped folder. Hidden files are no assets, and are passed over.
 * @param {FileSystemEntry} entry
 * @returns {Promise<NewFile[]>}
 */
async function filesOfEntry(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => source.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    for (const child of batch)
      if (!child.name.startsWith(".")) found.push(await filesOfEntry(child));
  }
}

/**
 * The browser empties `transfer` at the first wait, so every item is taken before it.
 * @param {DataTransfer} transfer
 */
async function droppedFiles(transfer) {
  const lists = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry(), file = item.getAsFile();
    if (entry?.isDirectory) return filesOfEntry(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat();
}

/**
 * @param {string} name
 * @param {File} file
 * @param {string} group
 * @returns {Promise<{name?: string, messages: Message[]}>} with no name if it was refused
 */
async function uploadOne(name, file, group) {
  const most = server.state.limits.upload;
  if (file.size > most) {
    const text = `'${name}' is larger than ${sizeText(most)}`;
    const fix = "copy it into the asset folder yourself";
    const place = { file: null, line: null, asset: null };
    return { messages: [{ severity: "error", text, details: null, fix, ...place }] };
  }
  try {
    return await server.post("upload", file, { name, group });
  } catch (error) {
    if (error instanceof Refusal && error.status) return { messages: error.messages };
    throw error;
  }
}

/**
 * One file's refusal does not stop the others. Together they are one step of the history.
 * @param {string} folder
 * @param {NewFile[]} files
 */
async function uploadAll(folder, files) {
  const group = crypto.randomUUID(), added = [], refusals = [];
  try {
    for (const [index, { path, file }] of files.entries()) {
      uploadProgress.textContent = `Adding ${index + 1} of ${files.length}`;
      const { name, messages } = await uploadOne(folder + path, file, group);
      if (name) added.push(name);
      else refusals.push(...messages);
    }
  } finally {
    uploadProgress.textContent = "";
  }
  if (added.length) select(added);
  if (!refusals.length) toast(`Added ${subjectText(added)}`);
  else dialog(`Added ${added.length} of ${counted(files.length, "file")}`, [messageList(refusals)]);
}

const fileChooser = having(make("input", ""),
  { id: "new-files", type: "file", multiple: "", hidden: "" });
let fileChooserFolder = "";

/** @param {string} folder */
function chooseFiles(folder) {
  fileChooserFolder = folder;
  fileChooser.click();
}

fileChooser.addEventListener("change", () => {
  const files = [...fileChooser.files ?? []].map((file) => ({ path: file.name, file }));
  fileChooser.value = "";
  attempt(() => uploadAll(fileChooserFolder, files));
});

const addFilesButton = having(button("Add", () => chooseFiles(currentFolder())),
  { id: "add-files", title: "Add files to this folder. You can drop them on it too." });
addFilesButton.prepend(icon("add"));
addToolbarItem(make("span", "line", addFilesButton, uploadProgress, fileChooser));

addCommand({
  label: "Add files…",
  applies: ({ assets, folder }) => !assets.length && folder !== null,
  run: ({ folder }) => chooseFiles(folder ?? ""),
});

onDrop((folder, { transfer }) => {
  if (transfer) attempt(async () => uploadAll(folder, await droppedFiles(transfer)));
});
