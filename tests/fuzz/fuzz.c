#include "tests/fuzz/fuzz.h"

#include "base/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void fuzz_fail(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: error: this does not hold: %s\n", file, line, condition);
    abort();
}

/* Emptying a file first would make some file systems send each version to the disk. */
const char *fuzz_write(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT, 0644);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    REQUIRE(ftruncate(file, (off_t)size) == 0 && close(file) == 0);
    return path;
}

void fuzz_touch(const char *text)
{
    volatile size_t length = text ? strlen(text) : 0;
    (void)length;
}

bool fuzz_verdict(bool ok, kp_diag *diag)
{
    REQUIRE(ok == (diag->errors == 0));
    KP_EACH (message, &diag->messages) {
        REQUIRE(*message->cause);
        fuzz_touch(message->place.file);
        fuzz_touch(message->cure);
    }
    kp_diag_free(diag);
    return ok;
}

fuzz_files fuzz_split(const uint8_t *data, size_t size, kp_arena *arena)
{
    static const char mark[] = "@@@ ";
    fuzz_files files = {0};
    const char *end = (const char *)data + size, *at = memmem(data, size, mark, strlen(mark));
    while (at) {
        const char *name = at + strlen(mark), *bytes = memchr(name, '\n', (size_t)(end - name));
        if (!bytes)
            break;
        name = kp_arena_slice(arena, name, (size_t)(bytes++ - name));
        at = memmem(bytes, (size_t)(end - bytes), mark, strlen(mark));
        size_t length = (size_t)((at ? at : end) - bytes);
        KP_PUSH(&files, (fuzz_file){name, kp_arena_slice(arena, bytes, length), length});
    }
    KP_SETTLE(arena, &files);
    return files;
}

const fuzz_file *fuzz_find(const fuzz_files *files, const char *name)
{
    KP_EACH (file, files)
        if (kp_equal_folded(file->name, name))
            return file;
    return NULL;
}
