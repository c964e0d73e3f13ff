#include "packager/catalog/readings.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/action/notes.h"
#include "packager/action/scripts.h"
#include "packager/catalog/stages.h"

/* Enough for the header of nearly every image. */
enum { USUAL_HEADER = 4096 };

static const kp_reading *reading_of(const kp_call *call)
{
    return &((const kp_reading_batch *)call->context)->readings[call->number];
}

static const kp_catalog *catalog_of(const kp_call *call)
{
    return ((const kp_reading_batch *)call->context)->catalog;
}

static kp_outcome run_tag_function(kp_call *call, kp_diag *diag)
{
    const kp_source *source = call->action->source;
    const kp_buffer *bytes = kp_source_bytes(call, diag);
    if (!bytes)
        return KP_FAILED;
    kp_arena scratch = {0};
    kp_tag_list tags = {0};
    kp_script_input input = {source->name, source->path, kp_buffer_text(bytes), bytes->size};
    kp_outcome outcome =
        kp_outcome_of(kp_run_tag_function(catalog_of(call)->project, kp_script_runner_of(call),
                                          reading_of(call)->detail, &input, &scratch, &tags, diag));
    if (outcome == KP_SUCCEEDED)
        kp_put_tags(&call->note, &tags);
    free(tags.items);
    kp_arena_free(&scratch);
    return outcome;
}

kp_tag_list kp_tags_read(const kp_result *result, kp_arena *arena)
{
    return kp_get_tags(&(kp_note_reader){result->note, arena});
}

bool kp_measure_source(const kp_source *source, kp_image *size, kp_diag *diag)
{
    char start[USUAL_HEADER];
    size_t length = source->stamp.size < sizeof start ? (size_t)source->stamp.size : sizeof start;
    kp_diag ignored = {0};
    bool ok = kp_read_source_at(source, 0, start, length, &ignored) &&
              kp_measure_image(source->path, start, length, size, &ignored);
    kp_diag_free(&ignored);
    kp_buffer whole = {0};
    ok = ok || (kp_read_source(source, &whole, diag) &&
                kp_measure_image(source->path, kp_buffer_text(&whole), whole.size, size, diag));
    kp_buffer_free(&whole);
    return ok;
}

static kp_outcome measure_image(kp_call *call, kp_diag *diag)
{
    kp_image size;
    if (!kp_measure_source(call->action->source, &size, diag))
        return KP_FAILED;
    kp_put_number(&call->note, size.width);
    kp_put_number(&call->note, size.height);
    return KP_SUCCEEDED;
}

kp_image kp_size_read(const kp_result *result)
{
    kp_note_reader reader = {result->note};
    uint32_t width = kp_get_number(&reader);
    return (kp_image){.width = width, .height = kp_get_number(&reader)};
}

static const char *sheet_leaf(const kp_catalog *catalog, const kp_reading *reading)
{
    return kp_path_leaf(catalog->sources->files.items[reading->detail].name);
}

static const kp_recipe *sheet_recipe(const kp_catalog *catalog, const kp_reading *reading)
{
    return kp_asset_by_guid(catalog, catalog->sources->files.items[reading->detail].guid)->recipe;
}

/* Field by field, since padding would make equal frames differ. */
static void put_frame(kp_buffer *note, const kp_frame *frame)
{
    uint32_t fields[] = {frame->x,        frame->y,          frame->width,      frame->height,
                         frame->left,     frame->top,        frame->full_width, frame->full_height,
                         frame->duration, frame->is_rotated, frame->has_pivot};
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        kp_put_number(note, fields[i]);
    kp_append(note, frame->pivot, sizeof frame->pivot);
    kp_put_number(note, frame->triangles.count);
    KP_EACH (triangle, &frame->triangles)
        kp_append(note, triangle, sizeof *triangle);
}

static void get_frame(kp_note_reader *reader, kp_frame *frame)
{
    uint32_t *fields[] = {&frame->x,          &frame->y,           &frame->width,
                          &frame->height,     &frame->left,        &frame->top,
                          &frame->full_width, &frame->full_height, &frame->duration};
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        *fields[i] = kp_get_number(reader);
    frame->is_rotated = kp_get_number(reader);
    frame->has_pivot = kp_get_number(reader);
    memcpy(frame->pivot, reader->at, sizeof frame->pivot);
    reader->at += sizeof frame->pivot;
    KP_GET_COUNT(reader, &frame->triangles);
    KP_EACH (triangle, &frame->triangles) {
        memcpy(triangle, reader->at, sizeof *triangle);
        reader->at += sizeof *triangle;
    }
}

static void put_animations(kp_buffer *note, const kp_animations *animations)
{
    kp_put_number(note, animations->count);
    KP_EACH (animation, animations) {
        kp_put_text(note, animation->name);
        kp_put_text(note, animation->direction);
        kp_put_text(note, animation->repeat);
        kp_put_number(note, animation->first);
        kp_put_number(note, animation->last);
    }
}

static void get_animations(kp_note_reader *reader, kp_animations *animations)
{
    KP_GET_COUNT(reader, animations);
    KP_EACH (animation, animations) {
        animation->name = kp_get_text(reader);
        animation->direction = kp_get_text(reader);
        animation->repeat = kp_get_text(reader);
        animation->first = kp_get_number(reader);
        animation->last = kp_get_number(reader);
    }
}

/* Reads only what the sheet's options ask for. */
static bool read_aseprite(kp_call *call, const kp_buffer *bytes, kp_arena *arena,
                          kp_named_frames *frames, kp_animations *animations, kp_diag *diag)
{
    const kp_recipe *recipe = sheet_recipe(catalog_of(call), reading_of(call));
    const char *path = call->action->source->path;
    return (!recipe->pivot ||
            kp_read_pivots(path, bytes->data, bytes->size, recipe->pivot, frames, diag)) &&
           (!recipe->animations || kp_read_animations(path, bytes->data, bytes->size, frames->count,
                                                      arena, animations, diag));
}

static kp_outcome read_frames(kp_call *call, kp_diag *diag)
{
    const kp_buffer *bytes = kp_source_bytes(call, diag);
    kp_arena scratch = {0};
    kp_named_frames frames = {0};
    kp_image stated;
    kp_animations animations = {0};
    bool ok = bytes &&
              kp_read_atlas(call->action->source->path, kp_buffer_text(bytes), bytes->size,
                            sheet_leaf(catalog_of(call), reading_of(call)), &scratch, &frames,
                            &stated, diag) &&
              read_aseprite(call, bytes, &scratch, &frames, &animations, diag);
    if (ok) {
        kp_put_number(&call->note, stated.width);
        kp_put_number(&call->note, stated.height);
        kp_put_number(&call->note, frames.count);
        KP_EACH (named, &frames) {
            kp_put_text(&call->note, named->name);
            put_frame(&call->note, &named->frame);
        }
        put_animations(&call->note, &animations);
    }
    free(animations.items);
    free(frames.items);
    kp_arena_free(&scratch);
    return ok ? KP_SUCCEEDED : KP_FAILED;
}

kp_named_frames kp_frames_read(const kp_result *result, kp_arena *arena, kp_image *stated,
                               kp_animations *animations)
{
    kp_note_reader reader = {result->note, arena};
    stated->width = kp_get_number(&reader);
    stated->height = kp_get_number(&reader);
    kp_named_frames frames = {0};
    KP_GET_COUNT(&reader, &frames);
    KP_EACH (named, &frames) {
        named->name = kp_get_text(&reader);
        get_frame(&reader, &named->frame);
    }
    get_animations(&reader, animations);
    return frames;
}

static bool describe(void *context, size_t number, kp_action *action)
{
    const kp_reading_batch *b = context;
    const kp_reading *reading = &b->readings[number];
    const kp_source *source = kp_source_read(b->catalog, reading);
    *action = (kp_action){source, source->name, b->tools, .cost = source->stamp.size};
    if (reading->kind == KP_READ_TAGS) {
        action->settings = kp_script_settings(b->catalog->project);
        KP_DIGEST_VALUE(&action->settings, reading->detail);
        kp_digest_add_string(&action->settings, source->name);
    } else if (reading->kind == KP_READ_FRAMES) {
        kp_digest_add_string(&action->settings, sheet_leaf(b->catalog, reading));
        const kp_recipe *recipe = sheet_recipe(b->catalog, reading);
        KP_DIGEST_VALUE(&action->settings, recipe->animations);
        if (recipe->pivot)
            kp_digest_add_string(&action->settings, recipe->pivot);
    } else {
        kp_digest_add_string(&action->settings, kp_path_extension(source->name));
        action->cost = USUAL_HEADER;
    }
    action->slot = reading->detail;
    return true;
}

bool kp_run_readings(const kp_catalog *catalog, kp_reading *readings, size_t count, bool in_order,
                     kp_results *results, kp_diag *diag)
{
    *results = (kp_results){0};
    if (!count)
        return true;
    kp_reading_batch b = {catalog, readings};
    kp_batch batch = {.work = KP_UNLISTED, .count = count, .context = &b, .describe = describe};
    if (readings->kind == KP_READ_TAGS) {
        b.tools = kp_script_tools();
        batch.kind = "tags";
        batch.activity = "tagging";
        batch.stops_at_failure = true;
        batch.in_order = in_order ? KP_KEEPS_STATE : NULL;
        batch.run = run_tag_function;
    } else if (readings->kind == KP_READ_SIZE) {
        b.tools = kp_tools_digest(kp_type_of(KEA_TYPE_BITMAP)->libraries);
        batch.kind = "size";
        batch.reads_start_only = true;
        batch.run = measure_image;
    } else {
        b.tools = kp_tools_digest((const char *const[]){"libjansson", NULL});
        batch.kind = "frames";
        batch.run = read_frames;
    }
    bool ok = kp_run_actions(catalog->runner, &batch, results, diag);
    for (size_t i = 0; i < count; i++) {
        kp_result result = kp_result_of(results, i);
        bool is_plain = result.outcome == KP_SUCCEEDED && !result.messages;
        readings[i].value = is_plain ? kp_hash(result.note, result.note_size) | 1 : 0;
    }
    return ok;
}

bool kp_take_readings(kp_catalog *catalog, kp_readings *readings, kp_results *results,
                      kp_diag *diag)
{
    bool is_tags = readings->count && readings->items->kind == KP_READ_TAGS;
    bool in_order = is_tags && catalog->ordered_tags.count;
    bool ok = kp_run_readings(catalog, readings->items, readings->count, in_order, results, diag);
    /* The calls so far have changed nothing, so starting here gives what one interpreter would. */
    if (ok && results->needs_order) {
        in_order = true;
        kp_free_results(results);
        kp_reset_script_state(catalog->project);
        ok = kp_run_readings(catalog, readings->items, readings->count, true, results, diag);
    }
    KP_EACH (reading, readings) {
        kp_mark_as_read(catalog, kp_source_read(catalog, reading));
        if (in_order) {
            reading->value = 0;
            KP_PUSH(&catalog->ordered_tags, *reading);
        }
        KP_PUSH(&catalog->readings, *reading);
    }
    return ok;
}

bool kp_restore_script_state(const kp_catalog *catalog, kp_diag *diag)
{
    kp_reset_script_state(catalog->project);
    kp_readings calls = {0};
    KP_EACH (reading, &catalog->ordered_tags)
        KP_PUSH(&calls, *reading);
    kp_results results;
    bool ok = kp_run_readings(catalog, calls.items, calls.count, true, &results, diag);
    for (size_t i = 0; ok && i < calls.count; i++) {
        kp_result result = kp_result_of(&results, i);
        ok = result.outcome == KP_SUCCEEDED || kp_report_result(&result, diag);
    }
    kp_free_results(&results);
    free(calls.items);
    return ok;
}
