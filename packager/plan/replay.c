#include "packager/plan/replay.h"

#include "base/text.h"
#include "packager/plan/record.h"
#include "packager/plan/weights.h"

/* Cuts the next word off the line. */
static const char *take_word(char **line)
{
    char *word = *line;
    *line += strcspn(word, " ");
    if (**line)
        *(*line)++ = '\0';
    return word;
}

static uint64_t take_number(char **line, int base)
{
    return strtoull(take_word(line), NULL, base);
}

static const char *unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (in[0] == '%' && in[1] && in[2]) {
            *out++ = (char)strtoul((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return text;
}

static void read_line(kp_record *record, char *line)
{
    const char *word = take_word(&line);
    if (kp_equal(word, "id")) {
        kp_live_id live = {.id.kind = (kp_id_kind)take_number(&line, 10)};
        live.id.guid = take_number(&line, 16);
        live.module = (uint32_t)take_number(&line, 10);
        KP_PUSH(&record->live, live);
    } else if (kp_equal(word, "exe") || kp_equal(word, "input")) {
        kp_recorded_file file = {.is_executable = kp_equal(word, "exe")};
        file.stamp.size = take_number(&line, 10);
        file.stamp.modified = (int64_t)take_number(&line, 10);
        file.path = unescape(line);
        KP_PUSH(&record->link, file);
    } else if (kp_equal(word, "var")) {
        KP_PUSH(&record->vars, unescape(line));
    } else if (kp_equal(word, "pack")) {
        kp_packed_file file = {.size = take_number(&line, 10)};
        file.index_size = take_number(&line, 10);
        file.path = unescape(line);
        KP_PUSH(&record->packs, file);
    } else if (kp_equal(word, "failed")) {
        record->has_failed = true;
    } else if (kp_equal(word, "over-budget")) {
        record->is_over_budget = true;
    } else if (kp_equal(word, "weights")) {
        record->weights_hash = take_number(&line, 16);
    } else if (kp_equal(word, "project")) {
        record->project_hash = take_number(&line, 16);
    } else if (kp_equal(word, "assets")) {
        record->assets_hash = take_number(&line, 16);
    }
}

static bool read_record(kp_record *record, const kp_plan *plan)
{
    kp_buffer bytes = {0};
    kp_diag ignored = {0};
    const char *path = kp_arena_format(&record->arena, KP_RECORD_PATH,
                                       plan->project->location.state, plan->sku->name);
    if (kp_read_file(path, NULL, &bytes, &ignored) &&
        kp_starts_with(kp_buffer_text(&bytes), KP_RECORD_HEADING)) {
        char *line = kp_arena_string(&record->arena, bytes.data);
        for (char *end; (end = strchr(line, '\n')); line = end + 1) {
            *end = '\0';
            read_line(record, line);
        }
    }
    KP_SETTLE(&record->arena, &record->vars);
    kp_buffer_free(&bytes);
    kp_diag_free(&ignored);
    return record->packs.count > 0 || record->has_failed;
}

static bool fail_stale(const kp_plan *plan, const char *what, kp_diag *diag)
{
    const char *sku = plan->sku->name;
    kp_fail(diag, KP_NOWHERE, "SKU '%s' is out of date: %s has changed since it was packed", sku,
            what);
    return kp_advise_packing(sku, diag);
}

static bool fail_unpacked(const kp_plan *plan, kp_diag *diag)
{
    kp_fail(diag, KP_NOWHERE,
            "SKU '%s' has not been packed: it needs assets that are missing or barred",
            plan->sku->name);
    return kp_cure(diag, "mend the references that 'keapack audit' lists, and pack it again");
}

static bool check_inputs(const kp_plan *plan, const kp_record *record, kp_diag *diag)
{
    if (record->project_hash != plan->project->digest.low) {
        fail_stale(plan, "the project's Lua or a -D variable", diag);
        KP_EACH (var, &record->vars)
            kp_detail(diag, "it was packed with -D %s", *var);
        return false;
    }
    KP_EACH (file, &record->link) {
        kp_stamp now;
        if (kp_look(file->path, &now) != KP_FILE || now.size != file->stamp.size ||
            now.modified != file->stamp.modified)
            return fail_stale(plan, file->path, diag);
    }
    return true;
}

static bool take_link(kp_plan *plan, const kp_record *record, kp_diag *diag)
{
    KP_EACH (file, &record->link)
        if (file->is_executable)
            KP_PUSH(&plan->modules, kp_arena_string(&plan->arena, file->path));
    KP_SETTLE(&plan->arena, &plan->modules);
    KP_EACH (live, &record->live) {
        if (plan->symbols && kp_symbol_of(plan->symbols, live->id, &plan->arena))
            KP_PUSH(&plan->live, *live);
        else if (live->id.kind != KP_ID_WEAK)
            return fail_stale(plan, "the set of assets and tags", diag);
    }
    return true;
}

static bool check_assets(kp_plan *plan, const kp_record *record, kp_diag *diag)
{
    if (kp_hash_shipped(plan) != record->assets_hash || kp_is_broken(plan) != record->has_failed)
        return fail_stale(plan, "an asset that it ships", diag);
    if (record->has_failed) {
        plan->weights = kp_alloc(plan->catalog->assets.count, sizeof *plan->weights);
        return plan->takes_failed || fail_unpacked(plan, diag);
    }
    return kp_read_weights(plan, record->weights_hash) || fail_stale(plan, "its record", diag);
}

bool kp_replay_plan(kp_plan *plan, kp_diag *diag)
{
    const char *sku = plan->sku->name;
    kp_record record = {0};
    bool ok = read_record(&record, plan);
    if (!ok) {
        kp_fail(diag, KP_NOWHERE, "SKU '%s' has not been packed", sku);
        kp_advise_packing(sku, diag);
    }
    ok = ok && check_inputs(plan, &record, diag) && take_link(plan, &record, diag) &&
         kp_make_plan(plan, diag) && check_assets(plan, &record, diag);
    plan->is_over_budget = record.is_over_budget;
    if (ok && plan->is_over_budget)
        kp_warn(diag, plan->sku->place, "SKU '%s' is over its budget, so this pack was not written",
                sku);
    KP_EACH (file, &record.packs) {
        file->path = kp_arena_string(&plan->arena, file->path);
        KP_PUSH(&plan->files, *file);
    }
    kp_free_record(&record);
    return ok;
}

bool kp_advise_packing(const char *sku, kp_diag *diag)
{
    kp_buffer word = {0};
    kp_append_shell_word(&word, sku);
    kp_cure(diag, "run 'keapack build %s', or 'keapack pack %s' after your link", word.data,
            word.data);
    kp_buffer_free(&word);
    return false;
}
