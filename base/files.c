#include "base/files.h"

#include "base/system.h"
#include "base/text.h"

#include <errno.h>

bool kp_same_stamp(kp_stamp a, kp_stamp b)
{
    return a.size == b.size && a.inode == b.inode && a.modified == b.modified &&
           a.changed == b.changed;
}

kp_file_kind kp_look(const char *path, kp_stamp *stamp)
{
    kp_file_facts facts;
    if (!kp_facts_at(path, true, &facts))
        return KP_ABSENT;
    if (stamp)
        *stamp = facts.stamp;
    return facts.kind;
}

bool kp_is_one_name(const char *a, const char *b)
{
    kp_file_facts first, second;
    if (!kp_facts_at(a, true, &first) || !kp_facts_at(b, true, &second) ||
        first.stamp.inode != second.stamp.inode || first.device != second.device)
        return false;
    if (first.kind == KP_FOLDER || (first.names == 1 && first.stamp.inode))
        return true;
    kp_arena arena = {0};
    const char *real = kp_real_path(&arena, a);
    bool is_one = real && kp_equal_or_null(real, kp_real_path(&arena, b));
    kp_arena_free(&arena);
    return is_one;
}

static bool adopt(kp_input *input, const char *path, int descriptor, bool regular_only,
                  kp_diag *diag)
{
    *input = (kp_input){.path = path, .descriptor = descriptor};
    kp_file_facts facts;
    if (descriptor < 0 || !kp_facts_of(descriptor, &facts)) {
        kp_fail_errno(diag, path, "open");
    } else if (facts.kind == KP_FOLDER) {
        kp_fail(diag, KP_IN(path), "this is a folder, not a file");
    } else if (regular_only && facts.kind != KP_FILE) {
        kp_fail(diag, KP_IN(path), "this is not a regular file");
    } else {
        input->stamp = facts.stamp;
        return true;
    }
    kp_input_close(input);
    return false;
}

bool kp_input_open(kp_input *input, const char *path, kp_diag *diag)
{
    return adopt(input, path, kp_open_descriptor(path, KP_OPEN_FILE), true, diag);
}

bool kp_input_open_stream(kp_input *input, const char *path, kp_diag *diag)
{
    if (kp_equal(path, "-"))
        return adopt(input, "standard input", kp_open_standard_input(), false, diag);
    return adopt(input, path, kp_open_descriptor(path, KP_OPEN_STREAM), false, diag);
}

bool kp_input_read(kp_input *input, void *bytes, size_t capacity, size_t *size, kp_diag *diag)
{
    for (*size = 0; *size < capacity;) {
        int64_t got = kp_read_some(input->descriptor, (char *)bytes + *size, capacity - *size);
        if (got == 0)
            break;
        if (got > 0)
            *size += (size_t)got;
        else if (errno != EINTR)
            return kp_fail_errno(diag, input->path, "read");
    }
    return true;
}

static bool fail_changed(const kp_input *input, kp_diag *diag)
{
    kp_fail(diag, KP_IN(input->path), "the file changed while keapack was using it");
    return kp_cure(diag, "wait until whatever writes it has finished, then run again");
}

bool kp_input_read_at(const kp_input *input, uint64_t offset, void *bytes, size_t size,
                      kp_diag *diag)
{
    for (size_t done = 0; done < size;) {
        int64_t got =
            kp_read_some_at(input->descriptor, offset + done, (char *)bytes + done, size - done);
        if (got == 0)
            return fail_changed(input, diag);
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return kp_fail_errno(diag, input->path, "read");
    }
    return true;
}

bool kp_input_unchanged(const kp_input *input, kp_stamp expected, kp_diag *diag)
{
    kp_file_facts facts;
    if (!kp_facts_of(input->descriptor, &facts))
        return kp_fail_errno(diag, input->path, "read");
    return kp_same_stamp(facts.stamp, expected) || fail_changed(input, diag);
}

void kp_input_close(kp_input *input)
{
    if (input->descriptor >= 0)
        kp_close_descriptor(input->descriptor);
    input->descriptor = -1;
}

bool kp_read_file(const char *path, const kp_stamp *expected, kp_buffer *out, kp_diag *diag)
{
    kp_input input;
    if (!kp_input_open(&input, path, diag))
        return false;
    size_t start = out->size, size = (size_t)input.stamp.size;
    bool ok = kp_input_read_at(&input, 0, kp_extend(out, size), size, diag) &&
              kp_input_unchanged(&input, expected ? *expected : input.stamp, diag);
    kp_input_close(&input);
    if (!ok)
        kp_truncate(out, start);
    return ok;
}
