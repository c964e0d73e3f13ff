// Moving and renaming files and folders. A dry run shows first what that breaks.
"use strict";

/**
 * @typedef {object} MoveBreak
 * @property {string} kind
 * @property {string} text
 * @property {string | null} now
 * @property {string | null} file
 * @property {number | null} line
 */
/** @typedef {{moves: {from: string, to: string}[], breaks: MoveBreak[]}} MovePlan */

const MOVE_CHECK_DELAY = 250;

/** @type {Record<string, string>} */
const BREAK_HEADINGS = {
  error: "The project will have these errors",
  reference: "These references will lead nowhere",
  output: "These cooked assets refer to the old name",
  selector: "These rules will stop matching",
  symbol: "Code that uses these IDs must change",
};

/** @type {Suggester} */
function suggestFolders(typed) {
  const paths = new Set();
  for (const { name, sheet } of catalog.assets) {
    for (let path = folderAbove(sheet || name); path && !paths.has(path); path = folderAbove(path))
      paths.add(path);
  }
  return bestCompletions([...paths].sort(), typed).map((text) => ({ text }));
}

/**
 * @param {string} className
 * @param {string} heading
 * @param {string[][]} rows each a text and a note
 */
function moveGroup(className, heading, rows) {
  return make("section", className, make("h3", "", heading), shortList("mono", rows,
    ([text, note]) => [make("span", "", text), " ", make("span", "quiet", note)]));
}

/** @param {MovePlan} plan */
function movePlanContent({ moves, breaks }) {
  const kinds = new Set([...Object.keys(BREAK_HEADINGS), ...breaks.map(({ kind }) => kind)]);
  const groups = [...kinds].flatMap((kind) => {
    const rows = breaks.filter((broken) => broken.kind === kind).map((broken) =>
      [broken.text, broken.now ? `→ ${broken.now}` : placeText(broken)]);
    return rows.length ? [moveGroup(`breaks of-${kind}`, BREAK_HEADINGS[kind] ?? kind, rows)] : [];
  });
  return [...groups.length ? groups : [make("p", "notice", "Nothing breaks.")],
    moveGroup("moves", `${counted(moves.length, "file")} will move`,
      moves.map(({ from, to }) => [from, `→ ${to}`]))];
}

/**
 * Moved files stay selected, and the open folder stays open under its new name.
 * @param {string[]} from
 * @param {MovePlan} plan
 */
function followMove(from, { moves }) {
  if (!from[0].endsWith("/")) return select(moves.map(({ to }) => to));
  const [old] = from, open = field("folder"), [first] = moves;
  const renamed = first.to.slice(0, old.length - first.from.length);
  if (open.startsWith(old)) stay({ folder: renamed + open.slice(old.length) });
  return choose([]);
}

/**
 * @param {string} verb
 * @param {string[]} from names, or folders with their slash
 * @param {HTMLElement} control
 * @param {() => string | null} destination as `mv` takes it; null while it would change nothing
 */
async function askToMove(verb, from, control, destination) {
  const preview = having(make("div", "move-plan"), { "aria-live": "polite" });
  /** @type {{to: string, plan: MovePlan} | null} */
  let shown = null;
  let timer = 0;

  const check = async () => {
    clearTimeout(timer);
    const to = destination();
    shown = null;
    if (to === null) return preview.replaceChildren(make("p", "quiet", "Type where it goes."));
    preview.ariaBusy = "true";
    const answer = await server.post("edit", { action: "mv", from, to, dry_run: true })
      .catch((refusal) => refusal);
    if (to !== destination()) return;
    preview.ariaBusy = "false";
    if (answer instanceof Refusal) return preview.replaceChildren(messageList(answer.messages));
    shown = { to, plan: answer };
    preview.replaceChildren(...movePlanContent(answer));
  };

  const onConfirm = async () => {
    // What breaks must have been on the screen before it is confirmed.
    if (shown?.to !== destination()) {
      await check();
      if (!shown || shown.plan.breaks.length) return false;
    }
    const { to, plan } = shown;
    await sendEdit(`${verb} ${subjectText(from)} to ${to}`, { action: "mv", from, to });
    followMove(from, plan);
    return true;
  };

  control.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(check, MOVE_CHECK_DELAY);
  }, true);
  check();
  await dialog(`${verb} ${subjectText(from)}`, [control, preview],
    { confirm: verb, wide: true, onConfirm });
  clearTimeout(timer);
}

/** @param {string} name of a file, or of a folder with its slash */
function askToRename(name) {
  const parent = folderAbove(name), old = name.slice(parent.length).replace(/\/$/, "");
  const input = textBox("name", "New name", old);
  askToMove("Rename", [name], labelled("New name", input),
    () => [old, ""].includes(input.value.trim()) ? null : parent + input.value.trim());
  const dot = name.endsWith("/") ? -1 : old.lastIndexOf(".");
  input.setSelectionRange(0, dot > 0 ? dot : old.length);
}

/**
 * @param {string[]} from
 * @param {string} folder
 */
function askToMoveInto(from, folder) {
  const input = textBox("folder", "The top folder", folder);
  askToMove("Move", from, labelled("To folder", completing(input, suggestFolders)), () => {
    const to = input.value.trim().replace(/([^/])$/, "$1/").replace(/^\/+/, "");
    return from.every((name) => folderAbove(name) === to) ? null : to || "./";
  });
  input.select();
}

/**
 * A piece has no file of its own: it follows its sheet.
 * @param {string[]} names
 */
function withoutPieces(names) {
  return names.filter((name) => !catalog.byName.get(name)?.sheet);
}

/** @param {{assets: Asset[], folder: string | null}} target */
function movableNames({ assets, folder }) {
  if (assets.length) return withoutPieces(namesOfAssets(assets));
  return folder ? [folder] : [];
}

addCommand({
  label: "Rename…",
  key: "F2",
  applies: (target) => movableNames(target).length === 1,
  run: (target) => askToRename(movableNames(target)[0]),
});

addCommand({
  label: "Move to…",
  key: "M",
  applies: (target) => movableNames(target).length > 0,
  run: (target) => askToMoveInto(movableNames(target), folderAbove(movableNames(target)[0])),
});

onDrop((folder, dropped) => {
  if (!dropped.names) return;
  const files = withoutPieces(dropped.names);
  const from = files.filter((name) => name !== folder && folderAbove(name) !== folder);
  if (from.length) askToMoveInto(from, folder);
  else if (!files.length) toast("A piece stays with its sheet. Move the sheet instead.");
});
