/* The record is a file of 64-bit seals. Each covers an object's path and its inputs' stamps. */
#include "packager/ninja/inputs.h"

#include "base/capture.h"
#include "base/clock.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/ninja/objects.h"
#include "packager/ninja/products.h"

#define INDENT "    "

typedef struct object {
    const char *path;
    kp_digest seal;
    bool is_unsure; /* an input changed while Ninja ran */
} object;

typedef KP_ARRAY(object) objects;

/* Spelled as Ninja spells it. */
static const char *state_path(kp_compile_inputs *inputs, const char *name)
{
    char *path = kp_arena_format(&inputs->arena, "%s/%s", inputs->state, name);
    kp_tidy_file_path(path);
    return path;
}

static const char *record_path(kp_compile_inputs *inputs)
{
    return state_path(inputs, KP_OBJECTS_FOLDER "/.inputs");
}

static void add_input(kp_compile_inputs *inputs, object *user, const char *path)
{
    uint32_t index = kp_pool_add(&inputs->paths, path, strlen(path));
    if (index == inputs->stamps.count) {
        kp_stamp stamp = {0};
        kp_look(path, &stamp);
        KP_PUSH(&inputs->stamps, stamp);
    }
    kp_stamp stamp = inputs->stamps.items[index];
    KP_DIGEST_VALUE(&user->seal, stamp);
    user->is_unsure |=
        inputs->started && index >= inputs->seen_before && stamp.changed > inputs->started;
}

/* Ninja prints "OBJECT: #deps ...", then an indented line for each input. With cl the source itself
 * is not among them. The files that keapack generates are left out, as their times can be trusted.
 */
static void parse_log(kp_compile_inputs *inputs, char *log, objects *all)
{
    const char *ids = state_path(inputs, KP_IDS_FOLDER);
    const char *runtime = state_path(inputs, KP_RUNTIME_FOLDER);
    const char *folder = state_path(inputs, KP_OBJECTS_FOLDER);
    for (char *line = log, *end; (end = strchr(line, '\n')); line = end + 1) {
        line[strcspn(line, "\r\n")] = '\0';
        char *mark = strstr(line, ": #deps ");
        const char *path = NULL;
        if (mark) {
            *mark = '\0';
            KP_PUSH(all, (object){.path = line, .seal = kp_digest_of(line, strlen(line))});
            if (kp_ends_with_folded(line, ".obj"))
                path = kp_source_of_object(&inputs->arena, folder, line);
        } else if (all->count > 0 && kp_starts_with(line, INDENT)) {
            path = line + strlen(INDENT);
        }
        if (path && !kp_path_below(ids, path) && !kp_path_below(runtime, path))
            add_input(inputs, &all->items[all->count - 1], path);
    }
}

static bool list_objects(kp_compile_inputs *inputs, objects *all, kp_diag *diag)
{
    const char *file = kp_ninja_file(&inputs->arena, inputs->state);
    const char *words[] = {inputs->ninja, "-f", file, "-t", "deps"};
    const char *log =
        kp_capture(&inputs->arena, &(kp_strings){.items = words, .count = KP_COUNT(words)});
    if (!log) {
        kp_fail(diag, KP_IN(file), "Ninja cannot list the inputs of the objects");
        return kp_cure(diag, "run `ninja -f %s -t deps` to see why", file);
    }
    parse_log(inputs, kp_arena_string(&inputs->arena, log), all);
    return true;
}

static bool write_record(kp_compile_inputs *inputs, const objects *all, kp_diag *diag)
{
    kp_buffer seals = {0};
    KP_EACH (each, all)
        if (!each->is_unsure)
            kp_append(&seals, &each->seal.low, sizeof each->seal.low);
    bool ok = all->count == 0 ||
              kp_write_file(record_path(inputs), kp_buffer_text(&seals), seals.size, diag);
    kp_buffer_free(&seals);
    return ok;
}

/* Without a record, every object is stale. */
static kp_table read_record(kp_compile_inputs *inputs)
{
    kp_table seals = {0};
    kp_buffer file = {0};
    kp_diag ignored = {0};
    uint64_t seal;
    kp_read_file(record_path(inputs), NULL, &file, &ignored);
    for (size_t at = 0; at + sizeof seal <= file.size; at += sizeof seal) {
        memcpy(&seal, file.data + at, sizeof seal);
        kp_table_set(&seals, seal, 0);
    }
    kp_diag_free(&ignored);
    kp_buffer_free(&file);
    return seals;
}

bool kp_remove_stale_objects(kp_compile_inputs *inputs, kp_diag *diag)
{
    objects all = {0};
    kp_table recorded = read_record(inputs);
    bool ok = list_objects(inputs, &all, diag);
    KP_EACH (each, &all) {
        each->is_unsure = kp_table_get(&recorded, each->seal.low) == KP_NONE;
        if (ok && each->is_unsure && kp_look(each->path, NULL) == KP_FILE)
            ok = kp_remove_file(each->path, diag);
    }
    /* If this build is killed, no old seal may vouch for a new object. */
    ok = ok && write_record(inputs, &all, diag);
    inputs->started = kp_file_clock();
    inputs->seen_before = inputs->stamps.count;
    kp_table_free(&recorded);
    free(all.items);
    return ok;
}

bool kp_record_objects(kp_compile_inputs *inputs, kp_diag *diag)
{
    objects all = {0};
    bool ok = list_objects(inputs, &all, diag) && write_record(inputs, &all, diag);
    free(all.items);
    return ok;
}

bool kp_find_compile_inputs(kp_compile_inputs *inputs, kp_diag *diag)
{
    objects all = {0};
    bool ok = list_objects(inputs, &all, diag);
    free(all.items);
    return ok;
}

void kp_free_compile_inputs(kp_compile_inputs *inputs)
{
    kp_pool_free(&inputs->paths);
    free(inputs->stamps.items);
    kp_arena_free(&inputs->arena);
}
