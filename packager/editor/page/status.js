// How the project and the server are: errors, versions, and whether the editor still runs.
"use strict";

/** @param {Message} message */
function messageLine(message) {
  const { severity, text, details, fix, asset } = message;
  const destination = !asset ? null
    : link({ view: "assets", asset, q: null, open: null }, "link", `Show ${asset}`);
  destination?.addEventListener("click", () => destination.closest("dialog")?.close());
  return [make("div", `message ${severity}`, icon("warning"), make("div", "spread",
    make("p", "", make("span", "mono quiet", message.file && `${placeText(message)} `), text),
    details && make("p", "quiet", details), fix && make("p", "", `Fix: ${fix}`), destination))];
}

/** @param {Message[]} messages */
function messageList(messages) {
  return make("div", "messages", shortList("", messages, messageLine));
}

/**
 * Gives undefined if the request fails, and tells the user why.
 * @template T
 * @param {() => Promise<T>} request
 */
async function attempt(request) {
  try {
    return await request();
  } catch (error) {
    const messages = error instanceof Refusal ? error.messages : [];
    toast(messages.length ? messageList(messages) : errorText(error), { kind: "error" });
    return undefined;
  }
}

function showProblems() {
  dialog("Problems in the project", [messageList(server.state.messages)], { wide: true });
}

function bannerContent() {
  if (server.isGone) {
    return make("p", "notice error", make("b", "", "The editor has stopped. "),
      "What you see may be out of date, and nothing can be changed. ",
      "Run keapack edit again, and use the page that it opens.");
  }
  const errors = server.state.messages.filter(({ severity }) => severity === "error");
  if (!errors.length) return null;
  return make("div", "notice error line", make("div", "spread", messageList(errors.slice(0, 1)),
    server.state.is_broken ? make("p", "quiet", "Until this is mended, assets may be missing " +
      "here, or lack their types and tags.") : null),
  errors.length > 1 ? button(`All ${errors.length} errors`, showProblems, "small") : null);
}

/**
 * @param {string} label
 * @param {string} version
 * @param {string} meaning
 */
function versionLabel(label, version, meaning) {
  return having(make("span", "version", `${label} `, make("span", "mono", version || "unknown")),
    { title: meaning });
}

onChange(() => {
  const { messages, kesa_version: kesa, ket_version: ket } = server.state;
  redraw(byId("banner"), [server.isGone, messages], () => [bannerContent()]);
  redraw(byId("status"), [messages.length, kesa, ket], () => [
    messages.length ? button(counted(messages.length, "problem"), showProblems, "small problems")
      : null,
    versionLabel("KESA", kesa, "The version of the assets' records"),
    versionLabel("KET", ket, "The version of the tags"),
  ]);
});
