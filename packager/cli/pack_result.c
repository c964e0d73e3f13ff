#include "packager/cli/pack_result.h"

#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/team.h"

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
    if (!log->has_traffic)
        return;
    json_object_set_new(result, "remote", kp_traffic_json(log->traffic));
    kp_buffer line = {0};
    kp_append_traffic(&line, log->traffic);
    if (!as_json)
        kp_print_remark("%s", line.data);
    kp_buffer_free(&line);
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
    kp_buffer bases = {0};
    const json_t *paths = json_object_get(result, "bases");
    for (size_t i = 0; i < json_array_size(paths); i++)
        kp_append_format(&bases, "%s%s", i ? " + " : "; over ",
                         json_string_value(json_array_get(paths, i)));
    kp_print_line("%s: %s, %s; left out %" PRIu64 " (%s)%s%s", kp_json_text_at(result, "path"),
                  count.data, kp_format_size(kp_json_number_at(result, "pack_bytes")).text,
                  kp_json_number_at(result, "left_out_assets"),
                  kp_format_size(kp_json_number_at(result, "left_out_bytes")).text,
                  kp_buffer_text(&bases),
                  json_is_true(json_object_get(result, "changed")) ? "" : "; unchanged");
    kp_buffer_free(&bases);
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

/* The references to each hole, by its name, in the order that they were met. */
static json_t *group_holes(const json_t *holes)
{
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(holes); i++) {
        json_t *hole = json_array_get(holes, i);
        const char *name = kp_json_text_at(hole, "name");
        if (!json_object_get(groups, name))
            json_object_set_new(groups, name, json_array());
        json_array_append(json_object_get(groups, name), hole);
    }
    return groups;
}

static void print_hole(const json_t *references)
{
    const json_t *hole = json_array_get(references, 0);
    const char *from = kp_json_text_at(hole, "from");
    if (!from)
        from = kp_equal(kp_json_text_at(hole, "root"), "code") ? "the code"
                                                               : kp_json_text_at(hole, "root");
    kp_buffer count = {0};
    if (json_array_size(references) > 1)
        kp_append_format(&count, " (%zu references in all)", json_array_size(references));
    kp_print_line("  hole (%s): %s, named by %s%s", kp_json_text_at(hole, "reason"),
                  kp_json_text_at(hole, "written"), from, kp_buffer_text(&count));
    kp_buffer_free(&count);
}

static void list_holes(const json_t *holes)
{
    enum { MOST_LISTED = 10 };
    json_t *groups = group_holes(holes);
    if (json_object_size(groups) > MOST_LISTED)
        kp_print_line("  %zu deliberate holes; --json lists them", json_object_size(groups));
    else
        for (void *at = json_object_iter(groups); at; at = json_object_iter_next(groups, at))
            print_hole(json_object_iter_value(at));
    json_decref(groups);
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
