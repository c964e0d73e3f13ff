#include "packager/action/facts.h"

#include "base/encoding.h"
#include "base/text.h"
#include "kea.h"
#include "packager/action/content.h"
#include "packager/action/state.h"
#include "packager/formats/bytes.h"
#include "packager/kea/content_digest.h"
#include "packager/sources/stand_ins.h"

enum {
    NOTE_STAMP = 0, /* 0 if it was too recent to rely on */
    NOTE_CONTENT = 8,
    NOTE_MARKS = 24,
    NOTE_HISTORY = 25,
    NOTE_SIZE = NOTE_HISTORY + KP_WORK_KINDS * sizeof(kp_history)
};

static kp_digest key_of(const kp_runner *runner, uint64_t guid)
{
    uint64_t fields[] = {runner->checkout.low, runner->checkout.high, guid};
    return kp_digest_of(fields, sizeof fields);
}

/* Every source is looked up, shipped or not, which must not keep old work from being pruned. */
static const unsigned char *find_note(kp_runner *runner, uint64_t guid)
{
    kp_cache *cache = kp_cache_of(runner);
    uint32_t item = kp_cache_peek(cache, key_of(runner, guid));
    kp_cached cached = item == KP_NONE ? (kp_cached){0} : kp_cache_at(cache, item);
    return cached.note_size == NOTE_SIZE ? cached.note : NULL;
}

static void recall(kp_runner *runner, const kp_source *source, kp_facts *facts)
{
    const unsigned char *note = find_note(runner, source->guid);
    if (!note)
        return;
    memcpy(facts->history, note + NOTE_HISTORY, sizeof facts->history);
    if (kea_load64(note + NOTE_STAMP) != kp_hash_stamp(runner, source->path, source->stamp))
        return;
    facts->content = kp_load_digest(note + NOTE_CONTENT);
    facts->marks = note[NOTE_MARKS];
}

/* Takes the runner's mutex, which the caller gives back. */
static kp_facts *enter_facts(kp_runner *runner, const kp_source *source)
{
    kp_enter(runner->mutex);
    size_t count = runner->sources->files.count;
    if (runner->facts.count < count) {
        kp_facts *all = kp_grow(runner->facts.items, &runner->facts.capacity, count, sizeof *all);
        memset(all + runner->facts.count, 0, (count - runner->facts.count) * sizeof *all);
        runner->facts.items = all;
        runner->facts.count = count;
    }
    kp_facts *facts = &runner->facts.items[source->handle];
    if (facts->version < source->first_version) {
        *facts = (kp_facts){0};
        recall(runner, source, facts);
    } else if (facts->version != source->version) {
        facts->marks = 0;
    }
    facts->version = source->version;
    return facts;
}

void kp_recall_facts(kp_runner *runner)
{
    kp_cache_of(runner);
    KP_EACH (source, &runner->sources->files)
        if (source->name)
            kp_marks_of(runner, source);
}

static void mark_unsaved(kp_runner *runner, kp_facts *facts)
{
    if (!facts->is_unsaved && runner->options.keeps_work)
        KP_PUSH(&runner->unsaved, (uint32_t)(facts - runner->facts.items));
    facts->is_unsaved = true;
}

static void add_marks(kp_runner *runner, kp_facts *facts, unsigned marks)
{
    if (marks & ~(unsigned)facts->marks)
        mark_unsaved(runner, facts);
    facts->marks |= (uint8_t)marks;
}

unsigned kp_marks_of(kp_runner *runner, const kp_source *source)
{
    unsigned marks = enter_facts(runner, source)->marks;
    kp_leave(runner->mutex);
    return marks;
}

void kp_add_marks(kp_runner *runner, const kp_source *source, unsigned marks)
{
    add_marks(runner, enter_facts(runner, source), marks);
    kp_leave(runner->mutex);
}

bool kp_recall_content(kp_runner *runner, const kp_source *source, kp_digest *content)
{
    if (source->product) {
        *content = source->product->content;
        return true;
    }
    const kp_facts *facts = enter_facts(runner, source);
    bool is_known = facts->marks & KP_HAS_CONTENT;
    *content = facts->content;
    kp_leave(runner->mutex);
    return is_known;
}

void kp_learn_content(kp_runner *runner, const kp_source *source, kp_digest content)
{
    kp_facts *facts = enter_facts(runner, source);
    facts->content = content;
    add_marks(runner, facts, KP_HAS_CONTENT);
    kp_leave(runner->mutex);
}

bool kp_content_of(kp_runner *runner, const kp_source *source, kp_digest *content, kp_diag *diag)
{
    if (kp_recall_content(runner, source, content))
        return true;
    if (!kp_digest_file(source->path, source->stamp, kp_options_of(runner)->progress, content,
                        diag))
        return false;
    kp_learn_content(runner, source, *content);
    return true;
}

bool kp_read_and_learn(kp_runner *runner, const kp_source *source, kp_buffer *out, kp_diag *diag)
{
    size_t start = out->size;
    if (!kp_read_source(source, out, diag))
        return false;
    if (!kp_recall_content(runner, source, &(kp_digest){0}))
        kp_learn_content(runner, source,
                         kp_digest_content(kp_buffer_text(out) + start, out->size - start));
    return true;
}

uint32_t kp_plain_type(kp_runner *runner, const kp_source *source, kp_diag *diag)
{
    unsigned seen = kp_marks_of(runner, source) & (KP_SEEN_AS_TEXT | KP_SEEN_AS_BINARY);
    if (!seen) {
        char start[KP_TEXT_SAMPLE];
        size_t size = source->stamp.size < sizeof start ? (size_t)source->stamp.size : sizeof start;
        if (!kp_read_source_at(source, 0, start, size, diag) ||
            !kp_check_not_stand_in(source->path, start, size, diag))
            return 0;
        seen = kp_looks_like_text(start, size) ? KP_SEEN_AS_TEXT : KP_SEEN_AS_BINARY;
    }
    uint8_t type = seen == KP_SEEN_AS_TEXT ? KEA_TYPE_TEXT : KEA_TYPE_BINARY;
    kp_facts *facts = enter_facts(runner, source);
    add_marks(runner, facts, seen);
    facts->last_plain_type = type;
    kp_leave(runner->mutex);
    return type;
}

uint32_t kp_last_plain_type(kp_runner *runner, const kp_source *source)
{
    kp_enter(runner->mutex);
    const kp_facts *facts =
        source->handle < runner->facts.count ? &runner->facts.items[source->handle] : NULL;
    uint32_t type = facts && facts->version >= source->first_version ? facts->last_plain_type : 0;
    kp_leave(runner->mutex);
    return type;
}

/* A piece or a product has no handle, so its history lives in the cache alone. */
static kp_history replace_other_history(kp_runner *runner, const kp_action *action, kp_work work,
                                        kp_history now)
{
    uint64_t guid = ~kea_name_guid(action->name); /* apart from the facts of a file of that name */
    const unsigned char *old = find_note(runner, guid);
    unsigned char note[NOTE_SIZE] = {0}, *place = note + NOTE_HISTORY + work * sizeof now;
    if (old)
        memcpy(note, old, sizeof note);
    kp_history before;
    memcpy(&before, place, sizeof before);
    memcpy(place, &now, sizeof now);
    kp_diag ignored = {0};
    kp_cache_entry entry = {key_of(runner, guid), note, sizeof note};
    if (runner->options.keeps_work && kp_cache_add(kp_cache_of(runner), &entry, 1, &ignored))
        kp_hold_item(runner, action, "history", entry.key);
    kp_diag_free(&ignored);
    return before;
}

kp_history kp_replace_history(kp_runner *runner, const kp_action *action, kp_work work,
                              kp_history now)
{
    if (action->name != action->source->name || action->source->product)
        return replace_other_history(runner, action, work, now);
    kp_facts *facts = enter_facts(runner, action->source);
    kp_history before = facts->history[work];
    facts->history[work] = now;
    mark_unsaved(runner, facts);
    kp_leave(runner->mutex);
    return before;
}

static bool save(kp_runner *runner, const kp_source *source, const kp_facts *facts, kp_diag *diag)
{
    unsigned char note[NOTE_SIZE];
    bool holds = source->is_settled && facts->version == source->version;
    kp_store64(note + NOTE_STAMP, holds ? kp_hash_stamp(runner, source->path, source->stamp) : 0);
    kp_store_digest(note + NOTE_CONTENT, facts->content);
    note[NOTE_MARKS] = facts->marks;
    memcpy(note + NOTE_HISTORY, facts->history, sizeof facts->history);
    return kp_cache_leave(runner->cache, key_of(runner, source->guid), note, sizeof note, diag);
}

void kp_save_facts(kp_runner *runner)
{
    kp_diag diag = {0};
    KP_EACH (handle, &runner->unsaved) {
        const kp_source *source = &runner->sources->files.items[*handle];
        kp_facts *facts = &runner->facts.items[*handle];
        if (source->name && facts->version >= source->first_version && !diag.errors)
            save(runner, source, facts, &diag);
        facts->is_unsaved = false;
    }
    runner->unsaved.count = 0;
    kp_diag_free(&diag);
}
