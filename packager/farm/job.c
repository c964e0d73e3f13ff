/* After its first line, a job is little-endian 64-bit numbers and texts that end in a NUL. A list
 * starts with its count. The same functions write and read it, so the two cannot disagree. */
#include "packager/farm/job.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/cook/run.h"
#include "packager/formats/bytes.h"

#include <inttypes.h>
#include <stdio.h>

/* Raise the version with any change to the layout, or to how a cooker is run. */
#define MARK "keapack job "
#define FIRST_LINE MARK "1\n"

#define MOST_COST (UINT64_C(1) << 40)

typedef struct coder {
    kp_job *job;
    kp_buffer *out; /* NULL for reading */
    const char *at, *end;
    const char *fault; /* once set, all that is read is empty */
} coder;

static void require(coder *c, bool holds, const char *fault)
{
    if (holds || c->out || c->fault)
        return;
    c->fault = fault;
    c->at = c->end;
}

static void code_bytes(coder *c, void *bytes, size_t size)
{
    if (c->out) {
        kp_append(c->out, bytes, size);
        return;
    }
    require(c, size <= (size_t)(c->end - c->at), "it is cut off");
    if (c->fault)
        return;
    memcpy(bytes, c->at, size);
    c->at += size;
}

/* Returns the number, which is below `limit` or else 0. */
static uint64_t code_number(coder *c, uint64_t number, uint64_t limit)
{
    unsigned char bytes[8];
    kp_store64(bytes, number);
    code_bytes(c, bytes, sizeof bytes);
    require(c, kea_load64(bytes) < limit, "a number is out of range");
    return c->fault ? 0 : kea_load64(bytes);
}

static void code_digest(coder *c, kp_digest *digest)
{
    unsigned char bytes[16];
    kp_store_digest(bytes, *digest);
    code_bytes(c, bytes, sizeof bytes);
    *digest = kp_load_digest(bytes);
}

static const char *code_text(coder *c, const char *text)
{
    if (c->out) {
        kp_append_terminated(c->out, text);
        return text;
    }
    require(c, memchr(c->at, 0, (size_t)(c->end - c->at)), "it is cut off");
    text = c->fault ? "" : c->at;
    c->at += c->fault ? 0 : strlen(text) + 1;
    return text;
}

/* An item takes at least `least` bytes, which bounds the memory that a count can ask for. */
static size_t code_count(coder *c, size_t count, size_t least)
{
    return (size_t)code_number(c, count, c->out ? 0 : (size_t)(c->end - c->at) / least + 1);
}

#define CODE_LIST(c, list, least)                                                                  \
    do {                                                                                           \
        (list)->count = code_count(c, (list)->count, least);                                       \
        if (!(c)->out)                                                                             \
            (list)->items = kp_arena_alloc(&(c)->job->arena, (list)->count,                        \
                                           sizeof(__typeof__(*(list)->items)));                    \
    } while (0)

static void code_texts(coder *c, kp_strings *texts)
{
    CODE_LIST(c, texts, 1);
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = code_text(c, texts->items[i]);
        if (!c->out)
            texts->items[i] = text;
    }
}

bool kp_stays_in_folder(const char *name)
{
    kp_buffer part = {0};
    bool ok = !kp_is_absolute(name);
    for (bool is_last = false; ok && !is_last; name += part.size + !is_last) {
        kp_truncate(&part, 0);
        kp_append(&part, name, strcspn(name, "/"));
        is_last = !name[part.size];
        ok = part.size && !kp_equal(part.data, ".") && !kp_equal(part.data, "..") &&
             !kp_file_name_fault(part.data);
    }
    kp_buffer_free(&part);
    return ok;
}

static void require_name(coder *c, const char *name)
{
    if (!c->out && !c->fault && !kp_stays_in_folder(name))
        require(c, false,
                kp_arena_format(&c->job->arena, "'%s' is no name for a file in its folder", name));
}

static void code_file(coder *c, kp_job_file *file)
{
    file->name = code_text(c, file->name);
    require_name(c, file->name);
    file->object = (uint32_t)code_number(c, file->object, c->job->objects.count);
}

static void code_cooker(coder *c, kp_job_cooker *entry)
{
    kp_cooker *cooker = &entry->cooker;
    cooker->name = code_text(c, cooker->name);
    code_texts(c, &cooker->run);
    require(c, cooker->run.count > 0, "a cooker has no program");
    code_texts(c, &cooker->version);
    code_texts(c, &cooker->tools);
    code_texts(c, &cooker->env);
    const char *ext = code_text(c, cooker->ext ? cooker->ext : "");
    cooker->ext = ext[0] ? ext : NULL;
    uint64_t bits;
    memcpy(&bits, &cooker->seconds, sizeof bits);
    bits = code_number(c, bits, UINT64_MAX);
    memcpy(&cooker->seconds, &bits, sizeof bits);
    require(c, cooker->seconds > 0, "a cooker has no time");
    code_digest(c, &entry->tool);
}

static void code_run(coder *c, kp_job_run *run)
{
    code_digest(c, &run->key);
    run->cooker = (uint32_t)code_number(c, run->cooker, c->job->cookers.count);
    run->cost = code_number(c, run->cost < MOST_COST ? run->cost : MOST_COST, MOST_COST + 1);
    run->asset = code_text(c, run->asset);
    code_file(c, &run->input);
    if (!c->out && !c->fault) {
        kp_arena scratch = {0};
        const kp_cooker *cooker = &c->job->cookers.items[run->cooker].cooker;
        require_name(c, kp_cooked_name(run->input.name, cooker, &scratch));
        kp_arena_free(&scratch);
    }
    CODE_LIST(c, &run->ingredients, 8);
    KP_EACH (file, &run->ingredients)
        code_file(c, file);
}

static void code_job(coder *c)
{
    kp_job *job = c->job;
    job->salt = code_text(c, job->salt);
    CODE_LIST(c, &job->objects, 40);
    KP_EACH (object, &job->objects) {
        code_bytes(c, object->digest.bytes, sizeof object->digest.bytes);
        object->size = code_number(c, object->size, INT64_MAX);
    }
    CODE_LIST(c, &job->tool_files, 16);
    KP_EACH (tool, &job->tool_files) {
        code_file(c, &tool->file);
        tool->is_executable = code_number(c, tool->is_executable, 2);
        tool->word = code_text(c, tool->word);
    }
    CODE_LIST(c, &job->cookers, 56);
    KP_EACH (cooker, &job->cookers)
        code_cooker(c, cooker);
    CODE_LIST(c, &job->runs, 48);
    KP_EACH (run, &job->runs)
        code_run(c, run);
    require(c, c->at == c->end, "it goes on after its end");
}

void kp_append_job(kp_buffer *out, kp_job *job)
{
    kp_append_string(out, FIRST_LINE);
    code_job(&(coder){job, out});
}

bool kp_parse_job(const void *bytes, size_t size, kp_job *job, kp_diag *diag)
{
    *job = (kp_job){.id = kp_digest_of(bytes, size)};
    const char *text = kp_arena_slice(&job->arena, bytes, size);
    coder c = {job, .at = text, .end = text + size};
    if (kp_starts_with(text, MARK) && !kp_starts_with(text, FIRST_LINE)) {
        kp_fail(diag, KP_NOWHERE, "the job is in a format that this keapack cannot read");
        return kp_cure(diag, "install the same release here as where the job was written");
    }
    require(&c, kp_starts_with(text, FIRST_LINE), "it is no job");
    c.at += c.fault ? 0 : strlen(FIRST_LINE);
    code_job(&c);
    if (!c.fault)
        return true;
    kp_fail(diag, KP_NOWHERE, "cannot do the job: %s", c.fault);
    return kp_cure(diag, "write the job again");
}

void kp_free_job(kp_job *job)
{
    kp_arena_free(&job->arena);
    *job = (kp_job){0};
}

kp_job_name kp_format_job_name(kp_digest id)
{
    kp_job_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, id.high, id.low);
    return name;
}

bool kp_parse_job_name(const char *text, kp_digest *id)
{
    enum { HALF = 16, WHOLE = 32 };
    if (strlen(text) != WHOLE || strspn(text, "0123456789abcdef") != WHOLE)
        return false;
    char high[HALF + 1] = {0};
    memcpy(high, text, HALF);
    *id = (kp_digest){strtoull(text + HALF, NULL, 16), strtoull(high, NULL, 16)};
    return true;
}
