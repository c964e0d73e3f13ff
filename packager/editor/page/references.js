// The inspector's section for what an asset needs and what needs it.
"use strict";

/**
 * @typedef {object} ListedReference
 * @property {string} name the asset at its other end
 * @property {"strong" | "weak"} kind
 * @property {boolean} exists
 * @property {string | null} file
 * @property {number | null} line
 * @property {boolean} is_record
 */

const REFERENCE_FIELDS = { strong: "needs", weak: "weak" };
const REFERENCE_MEANINGS = {
  strong: "Strong: it ships whenever the asset that names it does",
  weak: "Weak: it may be used, but ships only if something else needs it",
};

/** @type {"strong" | "weak"} */
let newReferenceKind = "strong";

/**
 * @param {ListedReference} reference
 * @param {string} holder
 * @param {string} target
 */
function referenceRow(reference, holder, target) {
  const { name, kind, exists } = reference;
  const remove = () => tryEdit(`Remove the reference from ${holder} to ${target}`,
    { action: "add", assets: [holder], unset: [`${REFERENCE_FIELDS[kind]}=${target}`] });
  const notes = make("span", "notes",
    having(make("span", kind, kind), { title: REFERENCE_MEANINGS[kind] }),
    exists ? null : make("span", "missing", "missing"),
    having(make("span", "origin", reference.is_record ? "record" : placeText(reference)),
      { title: placeText(reference) }));
  const row = make("div", "reference", thumbnail(name),
    make("span", "about", exists ? assetLink(name) : nameLabel(name), notes),
    reference.is_record ? rowButton("close", `Remove the ${kind} reference ${name}`, remove)
      : null);
  return having(row, { "data-reference": name });
}

/**
 * @param {string} label
 * @param {ListedReference[]} references
 * @param {(reference: ListedReference) => HTMLElement} rowOf
 */
function referenceList(label, references, rowOf) {
  const editableFirst = [...references].sort((a, b) => Number(b.is_record) - Number(a.is_record));
  const heading = make("h3", "", label, " ",
    make("span", "quiet", references.length ? wholeNumbers.format(references.length) : "nothing"));
  const rows = shortList("", editableFirst, (reference) => [rowOf(reference)]);
  /** @type {Table<ListedReference>} */
  const table = {
    headings: ["Name", "Kind", "Place"], rowOf: (each) => [each.name, each.kind, placeText(each)],
  };
  const top = make("div", "line", make("div", "spread", heading),
    rows && exportButtons({ options: { label, table }, items: references }));
  return having(make("div", "references", top, rows), { "data-list": label });
}

/** @param {string[]} names */
function referenceForm(names) {
  const kind = dropDown("reference kind", "Kind", [["strong", "Strong"], ["weak", "Weak"]],
    newReferenceKind);
  kind.title = Object.values(REFERENCE_MEANINGS).join("\n");
  kind.addEventListener("change",
    () => newReferenceKind = kind.value === "weak" ? "weak" : "strong");
  const form = entryForm(textBox("reference", "Asset's name"), suggestAssets, "Add", (target) => {
    const other = newReferenceKind === "weak" ? "needs" : "weak";
    return tryEdit(`Refer from ${subjectText(names)} to ${target}`, {
      action: "add", assets: names,
      set: [`${REFERENCE_FIELDS[newReferenceKind]}=${target}`], unset: [`${other}=${target}`],
    });
  });
  form.prepend(kind);
  return form;
}

/** @param {Asset[]} assets */
async function editableReferences(assets) {
  const names = namesOfAssets(assets), [name] = names;
  if (names.length > 1) {
    const note = make("p", "quiet", `Give each of the ${subjectText(names)} a reference to:`);
    return make("div", "stack", note, referenceForm(names));
  }
  /** @type {{needs: ListedReference[], needed_by: ListedReference[]}} */
  const answer = await server.get("references", { name });
  return make("div", "stack",
    referenceList("Needs", answer.needs, (to) => referenceRow(to, name, to.name)),
    referenceForm(names),
    referenceList("Needed by", answer.needed_by, (from) => referenceRow(from, from.name, name)));
}

addInspectorSection({ title: "References", order: 70, build: editableReferences });
