#include "packager/cli/pack_result.h"

#include "base/text.h"
#include "packager/cli/console.h"

#include <inttypes.h>

void kp_explain_work(json_t *result, const kp_work_log *log, bool as_json)
{
    static const char *const verbs[] = {[KP_SCANNING] = "scanned", [KP_COOKING] = "cooked"};
    json_t *list = json_array();
    KP_EACH (done, &log->list) {
        const char *name = done->name;
        if (as_json)
            json_array_append_new(list, json_pack("{so ss so}", "name", kp_json_text(name), "work",
                                                  verbs[done->work], "reason",
                                                  kp_json_text(done->reason)));
        else
            kp_print_remark("%s %s: %s", verbs[done->work], name, done->reason);
    }
    if (!as_json)
        kp_print_remark("%s: scanned %zu, cooked %zu", kp_json_text_at(result, "sku"),
                        log->counts[KP_SCANNING], log->counts[KP_COOKING]);
    json_object_set_new(result, "work", list);
}

static void print_summary(const json_t *result)
{
    const char *kind = kp_json_text_at(result, "kind");
    uint64_t assets = kp_json_number_at(result, "assets");
    kp_buffer count = {0};
    if (!kp_equal(kind, "whole"))
        kp_append_format(&count, "%s with %" PRIu64 " of ", kind,
                         kp_json_number_at(result, "written_assets"));
    kp_append_format(&count, "%" PRIu64 " asset%s", assets, kp_plural(assets));
    if (kp_json_number_at(result, "removed_assets"))
        kp_append_format(&count, ", removing %" PRIu64,
                         kp_json_number_at(result, "removed_assets"));
    kp_print_line("%s: %s, %s; left out %" PRIu64 " (%s)%s", kp_json_text_at(result, "path"),
                  count.data, kp_format_size(kp_json_number_at(result, "pack_bytes")).text,
                  kp_json_number_at(result, "left_out_assets"),
                  kp_format_size(kp_json_number_at(result, "left_out_bytes")).text,
                  json_is_true(json_object_get(result, "changed")) ? "" : "; unchanged");
    kp_buffer_free(&count);
}

static void list_files(const json_t *files)
{
    kp_columns rows = {.alignment = "lrr"};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        uint64_t assets = kp_json_number_at(file, "assets");
        kp_add_cell(&rows, "  %s", kp_json_text_at(file, "path"));
        kp_add_cell(&rows, "%" PRIu64 " asset%s", assets, assets == 1 ? " " : "s");
        kp_add_cell(&rows, "%s", kp_format_size(kp_json_number_at(file, "bytes")).text);
    }
    kp_print_columns(&rows);
}

static void list_holes(const json_t *holes)
{
    enum { MOST_LISTED = 10 };
    size_t count = json_array_size(holes);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        const json_t *hole = json_array_get(holes, i);
        const char *from = kp_json_text_at(hole, "from");
        if (!from)
            from = kp_equal(kp_json_text_at(hole, "root"), "code") ? "the code" : "keep";
        kp_print_line("  hole (%s): %s, named by %s", kp_json_text_at(hole, "reason"),
                      kp_json_text_at(hole, "written"), from);
    }
    if (count > MOST_LISTED)
        kp_print_line("  and %zu more; --json lists them all", count - MOST_LISTED);
}

void kp_print_pack_result(json_t *result, bool as_json)
{
    if (as_json) {
        kp_print_json(result);
        return;
    }
    print_summary(result);
    if (json_array_size(json_object_get(result, "files")) > 1)
        list_files(json_object_get(result, "files"));
    list_holes(json_object_get(result, "holes"));
    json_decref(result);
}
