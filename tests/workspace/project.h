/* A project in a folder that is not the current one, and a workspace on it. */
#pragma once

#include "base/path.h"
#include "base/text.h"
#include "packager/workspace/pack.h"
#include "tests/project/scratch.h"

#include <stdio.h>

#define ROOT "a game"
#define ASSETS ROOT "/assets/"

#ifdef __SANITIZE_ADDRESS__
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
size_t __sanitizer_get_current_allocated_bytes(void);
#define BYTES_IN_USE __sanitizer_get_current_allocated_bytes()
#else
#define BYTES_IN_USE (skip(), (size_t)0)
#endif

typedef struct fixture {
    kp_workspace workspace;
    kp_strings changed; /* since the last request */
    atomic_bool cancelled;
    kp_arena arena;
} fixture;

static inline void open_at(fixture *f, const char *state, unsigned jobs)
{
    kp_open_workspace(&f->workspace,
                      &(kp_workspace_options){.location = {ROOT, state},
                                              .running = {.cache_limit = KP_DEFAULT_CACHE_LIMIT,
                                                          .keeps_work = true,
                                                          .stays_open = true,
                                                          .explains = true,
                                                          .jobs = jobs,
                                                          .progress.cancelled = &f->cancelled}});
}

static inline void close_fixture(fixture *f)
{
    kp_close_workspace(&f->workspace);
    free(f->changed.items);
    kp_arena_free(&f->arena);
}

static inline const char *touch(fixture *f, const char *path)
{
    path = kp_arena_string(&f->arena, path);
    KP_PUSH(&f->changed, path);
    return path;
}

static inline void put(fixture *f, const char *path, const char *text)
{
    save(touch(f, path), text);
}

/* A TGA image of one colour. */
static inline void put_image(fixture *f, const char *path, unsigned width, unsigned char shade)
{
    enum { HEADER = 18, HEIGHT = 4, WIDEST = 16 };
    char bytes[HEADER + WIDEST * HEIGHT * 3] = {[2] = 2, [14] = HEIGHT, [16] = 24};
    bytes[12] = (char)width;
    memset(bytes + HEADER, shade, sizeof bytes - HEADER);
    save_bytes(touch(f, path), bytes, HEADER + (size_t)width * HEIGHT * 3);
}

static inline void tell(fixture *f)
{
    kp_note_changes(&f->workspace, &f->changed);
    f->changed.count = 0;
    kp_arena_free(&f->arena);
}

/* The pack's bytes, or else the request's first error. Warnings follow either. */
static inline kp_buffer pack(fixture *f, const char *sku)
{
    kp_diag diag = {0};
    kp_buffer out = {0};
    json_t *result = kp_pack_sku(&f->workspace, &(kp_pack_request){sku}, &diag);
    kp_end_workspace_request(&f->workspace);
    assert_int_equal(result != NULL, diag.errors == 0);
    if (result)
        assert_true(
            kp_read_file(json_string_value(json_object_get(result, "path")), NULL, &out, &diag));
    KP_EACH (message, &diag.messages) {
        kp_append_format(&out, "%s:%u: %s\n", message->place.file ? message->place.file : "",
                         message->place.line, message->cause);
        KP_EACH (line, &message->details) {
            /* A tool's copy lies in the cache, which is each workspace's own. */
            const char *in_cache = strstr(*line, "/.cooking/");
            kp_append_format(&out, "%s\n", in_cache ? in_cache : *line);
        }
    }
    json_decref(result);
    kp_diag_free(&diag);
    return out;
}

static inline bool is_pack(const kp_buffer *bytes)
{
    return bytes->size > KEA_MAGIC_SIZE && memcmp(bytes->data, KEA_MAGIC, KEA_MAGIC_SIZE) == 0;
}
