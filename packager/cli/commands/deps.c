#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/ids/identify.h"
#include "packager/scan/absence.h"
#include "packager/scan/ends.h"
#include "packager/scan/resolve.h"

static const char *const kind_names[] = {
    [KP_NEEDS] = "needs", [KP_WEAK] = "weak", [KP_NEEDS_ALL] = "needs_all", [KP_URL] = "url"};

typedef struct inquiry {
    kp_cli *cli;
    kp_project *project;
    kp_catalog *catalog;
    kp_guesser guesser;
    uint32_t asset; /* KP_NONE for a file from elsewhere */
    const char *path;
    kp_scan scan;
} inquiry;

/* One reference, resolved. */
typedef struct finding {
    const char *kind, *written, *status;
    kp_place place;
    kp_indices assets;
    kp_absence absence; /* zero unless the status is "missing" */
} finding;

static bool scan_outsider(inquiry *q, kp_stamp stamp)
{
    kp_asset file = {.name = q->path, .path = q->path, .stamp = stamp};
    bool is_stock;
    if (!kp_scan_ends(q->project, &file, &q->scan, &is_stock, &q->cli->diag))
        return false;
    if (q->scan.has_own_footer)
        return true;
    kp_fail(&q->cli->diag, KP_IN(q->path), "this file is no asset, and has no footer of its own");
    return kp_cure(&q->cli->diag, "put it in an asset folder, where `ignore` does not match it");
}

static bool scan_operand(inquiry *q)
{
    kp_stamp stamp;
    bool is_file = kp_look(q->path, &stamp) == KP_FILE;
    q->asset = kp_asset_at(q->catalog, q->path);
    if (q->asset == KP_NONE)
        q->asset = kp_asset_named(q->catalog, q->path);
    if (q->asset != KP_NONE)
        return kp_scan_asset(q->project, q->catalog, q->asset, &q->scan, &q->cli->diag);
    if (is_file)
        return scan_outsider(q, stamp);
    kp_fail(&q->cli->diag, KP_NOWHERE, "there is no asset or file '%s'", q->path);
    const char *similar = kp_similar_name(&q->guesser, q->path);
    return similar && kp_cure(&q->cli->diag, "did you mean '%s'?", similar);
}

static void note_absence(inquiry *q, finding *f, const char *name, bool is_allowed)
{
    f->status = is_allowed ? "allowed_missing" : "missing";
    if (!is_allowed)
        f->absence = kp_explain_absence(q->project, &q->guesser, f->written, name, &q->scan.arena);
}

static void resolve_set(inquiry *q, const kp_selection *selection, finding *f)
{
    kp_buffer text = {0};
    bool is_optional = true;
    KP_EACH (selector, selection) {
        kp_append_format(&text, "%s%s", text.size ? ", " : "", selector->text);
        is_optional = is_optional && (selector->optional || selector->takes_back);
    }
    f->written = kp_arena_string(&q->scan.arena, kp_buffer_text(&text));
    kp_buffer_free(&text);
    kp_select(q->catalog, selection, &f->assets, &q->cli->diag);
    if (!f->assets.count)
        note_absence(q, f, NULL, is_optional || kp_allows_missing(q->project, f->written));
}

static void resolve_name(inquiry *q, const kp_reference *reference, finding *f)
{
    kp_resolution found = kp_resolve(q->catalog, q->asset, reference, &q->scan.arena);
    f->written = found.written;
    if (found.asset != KP_NONE) {
        KP_PUSH(&f->assets, found.asset);
        f->status = found.wrong_case ? "wrong_case" : "found";
        return;
    }
    bool is_allowed = !reference->names.count && kp_waiver_of_guid(q->project, found.guid);
    KP_EACH (candidate, &reference->names)
        is_allowed = is_allowed || kp_allows_missing(q->project, *candidate);
    note_absence(q, f, found.name, is_allowed || reference->kind == KP_WEAK);
}

static finding resolve(inquiry *q, const kp_reference *reference)
{
    finding f = {.kind = kind_names[reference->kind], .status = "found"};
    f.place = q->asset == KP_NONE ? KP_IN(q->path) : kp_place_of(q->catalog, q->asset, reference);
    if (reference->kind == KP_URL) {
        f.written = reference->names.items[0];
        f.status = "url";
    } else if (reference->kind == KP_NEEDS_ALL) {
        resolve_set(q, &reference->selection, &f);
    } else {
        resolve_name(q, reference, &f);
    }
    return f;
}

static json_t *finding_json(const inquiry *q, const finding *f)
{
    json_t *assets = json_array();
    KP_EACH (asset, &f->assets)
        json_array_append_new(assets, kp_json_text(q->catalog->assets.items[*asset].name));
    return json_pack("{ss so so so ss so so so}", "kind", f->kind, "written",
                     kp_json_text(f->written), "file", kp_json_text(f->place.file), "line",
                     kp_json_line(f->place), "status", f->status, "assets", assets, "cause",
                     kp_json_text(f->absence.cause), "fix", kp_json_text(f->absence.cure));
}

static void print_finding(inquiry *q, const finding *f)
{
    kp_arena *arena = &q->scan.arena;
    const char *line = f->place.line ? kp_arena_format(arena, ":%u", f->place.line) : "";
    const char *start =
        kp_arena_format(arena, "%s%s: %s %s", f->place.file, line, f->kind, f->written);
    KP_EACH (asset, &f->assets)
        kp_print_line("%s -> %s%s", start, q->catalog->assets.items[*asset].name,
                      kp_equal(f->status, "wrong_case") ? " (in another letter case)" : "");
    if (f->absence.cause) {
        kp_print_line("%s -> missing: it %s", start, f->absence.cause);
        kp_print_line("  fix: %s", f->absence.cure);
    } else if (!f->assets.count) {
        kp_print_line("%s -> %s", start,
                      kp_equal(f->status, "url") ? "never packed" : "nothing, which is allowed");
    }
}

static void print_references(inquiry *q)
{
    size_t printed = 0, missing = 0;
    KP_EACH (reference, &q->scan.references) {
        finding f = resolve(q, reference);
        missing += f.absence.cause != NULL;
        if (q->cli->json)
            kp_print_json_item(&printed, finding_json(q, &f));
        else
            print_finding(q, &f);
        free(f.assets.items);
    }
    if (q->cli->json)
        kp_end_json_list(printed);
    else if (!q->scan.references.count)
        kp_print_remark("note: no rule, footer or scanner finds a reference in %s", q->path);
    if (missing)
        kp_warn(&q->cli->diag, KP_NOWHERE, "%zu missing reference%s would fail a SKU that ships %s",
                missing, kp_plural(missing), q->path);
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_workspace(cli, &workspace))
        return KP_EXIT_FAILED;
    inquiry q = {.cli = cli,
                 .project = workspace.project,
                 .catalog = &workspace.catalog,
                 .guesser = {.catalog = &workspace.catalog},
                 .path = cli->operands.items[0]};
    bool ok = scan_operand(&q);
    if (ok)
        print_references(&q);
    kp_free_scan(&q.scan);
    kp_free_guesser(&q.guesser);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok && kp_all_clear(cli));
}

const kp_command kp_command_deps = {
    .name = "deps",
    .group = KP_EXPLAINING,
    .operands = "FILE",
    .fewest = 1,
    .most = 1,
    .summary = "show what a file refers to, and what each reference resolves to",
    .details = "FILE is an asset's path or its name, or any file that has a footer of its own.\n"
               "Nothing needs to be built first.",
    .example = "keapack deps assets/maps/town.tmx",
    .reports = true,
    .run = run,
};
