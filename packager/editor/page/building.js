// The build button, and the panel that follows a build.
"use strict";

const buildButton = having(button("Build", startBuild, "primary"), { id: "build" });
const buildStop = having(button("Cancel", stopBuild, "small"), { id: "build-stop" });
const buildHeading = having(make("h2", ""), { role: "status" });
const buildProgress = having(make("progress", ""), { "aria-label": "Progress of the build" });
const buildNote = make("p", "quiet");
const buildMessages = make("div", "build-messages");
const buildPanel = having(make("section", "card build-panel",
  make("div", "line", buildHeading, buildStop, rowButton("close", "Hide", hideBuildPanel)),
  buildProgress, buildNote, buildMessages), { id: "build-panel", hidden: "" });

// The messages are drawn only when they change, so that progress does not take a link from a click.
let drawnBuildMessages = "";
let isBuildPanelHidden = false;

function startBuild() {
  isBuildPanelHidden = false;
  const sku = currentSkuName(), { build } = server.state;
  if (build?.phase === "running" && build.sku === sku) drawBuild();
  else attempt(() => server.post("build", { sku }));
}

function stopBuild() {
  attempt(() => server.post("cancel", {}));
}

function hideBuildPanel() {
  isBuildPanelHidden = true;
  drawBuild();
}

/**
 * The panel's heading, and the note under it.
 * @param {Build} build
 */
function buildTexts({ sku, phase, step, done, total, updates }) {
  if (phase === "running")
    return [`Building ${sku}`, `${step ?? "starting"}${total ? `: ${done} of ${total}` : ""}`];
  if (phase === "failed") return [`${sku} failed to build`, "It is built again after each edit."];
  // The first update is the build itself. Later ones may lie beside the pack, and not in it.
  const advice = updates > 1 ? " Build again before you hand the pack on." : "";
  if (phase === "cancelled")
    return [`Stopped building ${sku}`, `Edits no longer reach the game.${advice}`];
  const sent = updates > 1 ? ` ${counted(updates - 1, "update")} so far.` : "";
  return [`${sku} is built`, `Each edit now reaches a running game.${sent}${advice}`];
}

/** @param {Build} build */
function drawBuildPanel(build) {
  const isRunning = build.phase === "running", messages = JSON.stringify(build.messages);
  [buildHeading.textContent, buildNote.textContent] = buildTexts(build);
  buildPanel.dataset.phase = build.phase;
  buildStop.textContent = isRunning ? "Cancel" : "Stop watching";
  buildStop.hidden = build.phase === "cancelled";
  buildProgress.hidden = !isRunning;
  if (build.total) buildProgress.value = build.done / build.total;
  else buildProgress.removeAttribute("value");
  if (messages === drawnBuildMessages) return;
  drawnBuildMessages = messages;
  buildMessages.replaceChildren(...build.messages.length ? [messageList(build.messages)] : []);
  if (build.phase === "failed") isBuildPanelHidden = false;
}

function drawBuild() {
  const { build, skus } = server.state;
  buildButton.disabled = !skus.length;
  buildButton.title = skus.length ? "Build the chosen SKU (Ctrl+B)" : "The project has no SKU";
  buildButton.dataset.phase = build?.phase ?? "";
  if (!buildPanel.isConnected) document.querySelector("main")?.append(buildPanel);
  if (build) drawBuildPanel(build);
  buildPanel.hidden = !build || isBuildPanelHidden;
}

buildButton.prepend(icon("play"));
addToolbarItem(buildButton);
onChange(drawBuild);
addCommand({
  label: "Build",
  key: "Ctrl+B",
  inMenu: false,
  applies: () => server.state.skus.length > 0,
  run: startBuild,
});
