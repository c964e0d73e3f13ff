#include "packager/action/content.h"

#include "packager/action/facts.h"
#include "packager/action/state.h"
#include "packager/kea/content_digest.h"

bool kp_digest_file(const char *path, kp_stamp stamp, kp_progress progress, kp_digest *content,
                    kp_diag *diag)
{
    kp_input input;
    if (!kp_input_open(&input, path, diag))
        return false;
    kp_buffer block = {0}, digests = {0};
    bool ok = true;
    for (uint64_t at = 0; ok && at < stamp.size; at += KP_BLOCK_SIZE) {
        size_t size = kp_block_size_at(at, stamp.size);
        kp_truncate(&block, 0);
        ok = kp_check_not_cancelled(progress, diag) &&
             kp_input_read_at(&input, at, kp_extend(&block, size), size, diag);
        kp_append_block_digest(&digests, kp_digest_of(block.data, block.size));
    }
    ok = ok && kp_input_unchanged(&input, stamp, diag);
    *content = kp_content_digest(&digests);
    kp_input_close(&input);
    kp_buffer_free(&block);
    kp_buffer_free(&digests);
    return ok;
}

typedef struct reading {
    kp_runner *runner;
    kp_indices handles;
} reading;

static bool read_one(void *context, size_t item, unsigned worker)
{
    (void)worker;
    const reading *r = context;
    kp_diag ignored = {0};
    kp_content_of(r->runner, &r->runner->sources->files.items[r->handles.items[item]],
                  &(kp_digest){0}, &ignored);
    kp_diag_free(&ignored);
    return true;
}

/* False if the source's contents are not known; it is then included only if `is_final`. */
static bool include(kp_digest *set, kp_runner *runner, uint32_t handle, bool is_final)
{
    const kp_source *source = &runner->sources->files.items[handle];
    kp_digest fields[2] = {{0}, {source->guid}};
    bool is_known = kp_recall_content(runner, source, &fields[0]);
    if (!is_known)
        fields[0] = (kp_digest){0};
    if (is_known || is_final)
        kp_digest_include(set, kp_digest_of(fields, sizeof fields));
    return is_known;
}

kp_digest kp_digest_contents(kp_runner *runner, const kp_indices *handles)
{
    kp_digest set = {0};
    reading r = {runner};
    KP_EACH (handle, handles)
        if (!include(&set, runner, *handle, false))
            KP_PUSH(&r.handles, *handle);
    kp_for_each(r.handles.count, runner->options.jobs, read_one, &r);
    KP_EACH (handle, &r.handles)
        include(&set, runner, *handle, true);
    free(r.handles.items);
    return set;
}
