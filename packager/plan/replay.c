#include "packager/plan/replay.h"

#include "base/text.h"
#include "packager/plan/record.h"
#include "packager/plan/record_path.h"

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

static const char *take_path(kp_record *record, kp_location location, char *line)
{
    char *second = line + strcspn(line, "|");
    if (*second)
        *second++ = '\0';
    return kp_find_record_path(&record->arena, location,
                               (kp_record_path){unescape(line), unescape(second)});
}

static void read_line(kp_record *record, kp_location location, char *line)
{
    const char *word = take_word(&line);
    if (kp_equal(word, "id")) {
        kp_live_id live = {.id.kind = (kp_id_kind)take_number(&line, 10)};
        live.id.guid = take_number(&line, 16);
        live.module = (uint32_t)take_number(&line, 10);
        KP_PUSH(&record->live, live);
    } else if (kp_equal(word, "input")) {
        kp_recorded_file file = {.role = (kp_input_role)take_number(&line, 10)};
        file.content = take_number(&line, 16);
        file.path = take_path(record, location, line);
        KP_PUSH(&record->link, file);
    } else if (kp_equal(word, "var")) {
        KP_PUSH(&record->vars, unescape(line));
    } else if (kp_equal(word, "pack")) {
        kp_packed_file file = {.size = take_number(&line, 10)};
        file.index_size = take_number(&line, 10);
        uint64_t content = take_number(&line, 16);
        file.path = take_path(record, location, line);
        KP_PUSH(&record->packs, (kp_recorded_pack){file, content});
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

static bool read_record(kp_record *record, const kp_plan_request *request)
{
    kp_buffer bytes = {0};
    kp_diag ignored = {0};
    kp_location location = request->catalog->project->location;
    location.state = kp_state_of_last_pack(&record->arena, location, request->sku->name);
    const char *path =
        kp_arena_format(&record->arena, KP_RECORD_PATH, location.state, request->sku->name);
    const char *text = kp_read_file(path, NULL, &bytes, &ignored) ? kp_buffer_text(&bytes) : "";
    bool is_current = kp_starts_with(text, KP_RECORD_HEADING);
    record->is_of_other_version = !is_current && kp_starts_with(text, "keapack record ");
    if (is_current) {
        char *line = kp_arena_string(&record->arena, bytes.data);
        for (char *end; (end = strchr(line, '\n')); line = end + 1) {
            *end = '\0';
            read_line(record, location, line);
        }
    }
    KP_SETTLE(&record->arena, &record->vars);
    kp_buffer_free(&bytes);
    kp_diag_free(&ignored);
    return record->packs.count > 0 || record->has_failed;
}

static bool fail_stale(const kp_plan_request *request, const char *what, kp_diag *diag)
{
    const char *sku = request->sku->name;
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

static bool check_inputs(const kp_plan_request *request, const kp_record *record, kp_diag *diag)
{
    if (record->project_hash != request->catalog->project->digest.low) {
        fail_stale(request, "the project's Lua or a -D variable", diag);
        KP_EACH (var, &record->vars)
            kp_detail(diag, "it was packed with -D %s", *var);
        return false;
    }
    KP_EACH (file, &record->link) {
        if (kp_hash_input(request->catalog->runner, file->path, file->role) == file->content)
            continue;
        fail_stale(request, file->path, diag);
        if (kp_look(file->path, NULL) == KP_ABSENT)
            kp_detail(diag, "that file is gone");
        return false;
    }
    return true;
}

static bool take_link(kp_plan_request *request, kp_record *record, kp_diag *diag)
{
    KP_EACH (file, &record->link)
        if (file->role == KP_AS_EXECUTABLE)
            KP_PUSH(&request->modules, file->path);
        else if (file->role == KP_AS_BASE)
            KP_PUSH(&request->bases, file->path);
    KP_EACH (live, &record->live) {
        if (request->symbols && kp_symbol_of(request->symbols, live->id, &record->arena))
            KP_PUSH(&request->live, *live);
        else if (live->id.kind != KP_ID_WEAK)
            return fail_stale(request, "the set of assets and tags", diag);
    }
    return true;
}

static bool check_assets(const kp_plan_request *request, const kp_plan *plan,
                         const kp_record *record, kp_diag *diag)
{
    if (kp_hash_shipped(plan) != record->assets_hash || kp_is_broken(plan) != record->has_failed)
        return fail_stale(request, "an asset that it ships", diag);
    return true;
}

static kp_pack_state state_of(const kp_recorded_pack *pack)
{
    kp_stamp stamp;
    if (kp_look(pack->file.path, &stamp) != KP_FILE)
        return KP_PACK_REMOVED;
    return stamp.size == pack->file.size &&
                   kp_hash_input(NULL, pack->file.path, KP_AS_BASE) == pack->content
               ? KP_PACK_PRESENT
               : KP_PACK_REPLACED;
}

static bool take_packing(kp_replay *replay, const kp_plan_request *request, const kp_record *record,
                         kp_diag *diag)
{
    kp_packing *packing = &replay->packing;
    if (record->has_failed)
        packing->sizes = kp_alloc(request->catalog->assets.count, sizeof *packing->sizes);
    else if (!kp_read_sizes(packing, &replay->plan, record->weights_hash))
        return fail_stale(request, "its record", diag);
    KP_EACH (pack, &record->packs) {
        kp_packed_file file = pack->file;
        file.path = kp_arena_string(&packing->arena, file.path);
        file.state = record->is_over_budget ? KP_PACK_UNWRITTEN : state_of(pack);
        KP_PUSH(&packing->files, file);
    }
    packing->is_over_budget = record->is_over_budget;
    if (packing->is_over_budget)
        kp_warn(diag, request->sku->place,
                "SKU '%s' is over its budget, so this pack was not written", request->sku->name);
    return true;
}

static void add_judged(kp_judged_packs *judged, const kp_sku *sku, const kp_packing *packing)
{
    kp_judged_pack pack = {sku, NULL, KP_PACK_UNWRITTEN};
    if (packing->files.count)
        pack = (kp_judged_pack){sku, kp_arena_string(&judged->arena, packing->files.items->path)};
    KP_EACH (file, &packing->files)
        if (pack.state == KP_PACK_PRESENT)
            pack.state = file->state;
    KP_PUSH(&judged->list, pack);
}

void kp_free_judged_packs(kp_judged_packs *packs)
{
    free(packs->list.items);
    kp_arena_free(&packs->arena);
}

bool kp_replay_sku(kp_replay *replay, const kp_replayer *replayer, const kp_sku *sku, kp_diag *diag)
{
    *replay = (kp_replay){0};
    kp_plan_request request = {replayer->catalog, sku, .toolbox = replayer->toolbox};
    request.symbols = sku->code ? replayer->symbols(replayer->context, diag) : NULL;
    if (sku->code && !request.symbols)
        return false;
    kp_record record = {0};
    bool ok = read_record(&record, &request);
    if (!ok) {
        kp_fail(diag, KP_NOWHERE, "SKU '%s' has not been packed%s", sku->name,
                record.is_of_other_version ? " by this version of keapack" : "");
        kp_advise_packing(sku->name, diag);
    }
    ok = ok && check_inputs(&request, &record, diag) && take_link(&request, &record, diag) &&
         kp_make_plan(&replay->plan, &request, diag) &&
         check_assets(&request, &replay->plan, &record, diag) &&
         (!record.has_failed || replayer->takes_failed || fail_unpacked(&replay->plan, diag)) &&
         take_packing(replay, &request, &record, diag);
    if (ok && replayer->judged)
        add_judged(replayer->judged, sku, &replay->packing);
    free(request.live.items);
    free(request.modules.items);
    free(request.bases.items);
    kp_free_record(&record);
    return ok;
}

/* Leaves what still means something: the IDs that the project has, and the bases that exist. */
static void drop_outdated(kp_record *record, const kp_plan_request *request)
{
    size_t ids = 0, files = 0;
    KP_EACH (live, &record->live)
        if (request->symbols && kp_symbol_of(request->symbols, live->id, &record->arena))
            record->live.items[ids++] = *live;
    KP_EACH (file, &record->link)
        if (file->role != KP_AS_BASE || kp_look(file->path, NULL) == KP_FILE)
            record->link.items[files++] = *file;
    record->live.count = ids;
    record->link.count = files;
}

bool kp_forecast_sku(kp_replay *replay, const kp_replayer *replayer, const kp_sku *sku,
                     kp_diag *diag)
{
    *replay = (kp_replay){0};
    const kp_catalog *catalog = replayer->catalog;
    kp_plan_request request = {catalog, sku};
    kp_record record = {0};
    bool ok = read_record(&record, &request) || !sku->code ||
              kp_fail(diag, KP_NOWHERE, "SKU '%s' has code, and has not been built yet", sku->name);
    request.symbols = ok && sku->code ? replayer->symbols(replayer->context, diag) : NULL;
    drop_outdated(&record, &request);
    ok = ok && (request.symbols || !sku->code) && take_link(&request, &record, diag) &&
         kp_make_plan(&replay->plan, &request, diag);
    replay->packing.sizes = kp_alloc(catalog->assets.count, sizeof *replay->packing.sizes);
    for (uint32_t asset = 0; ok && asset < catalog->assets.count; asset++)
        if (kp_ships(&replay->plan, asset))
            replay->packing.sizes[asset] =
                (kp_asset_size){.content = catalog->assets.items[asset].guid,
                                .type = (uint8_t)kp_detect_type(catalog, asset, diag)};
    free(request.live.items);
    free(request.modules.items);
    free(request.bases.items);
    kp_free_record(&record);
    return ok;
}

const char *kp_last_pack_of(const kp_catalog *catalog, const kp_sku *sku, kp_arena *arena)
{
    kp_record record = {0};
    read_record(&record, &(kp_plan_request){catalog, sku});
    const char *path =
        record.packs.count ? kp_arena_string(arena, record.packs.items->file.path) : NULL;
    kp_free_record(&record);
    return path;
}

void kp_free_replay(kp_replay *replay)
{
    kp_free_plan(&replay->plan);
    kp_free_packing(&replay->packing);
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
