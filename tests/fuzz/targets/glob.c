/* A pattern on the first line, and a name on the second. */
#include "packager/project/glob.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

static void match(const kp_glob *glob, char *name)
{
    kp_span captures[KP_MOST_CAPTURES];
    bool matches = kp_glob_matches(glob, name, captures);
    REQUIRE(matches == kp_glob_matches(glob, name, NULL));
    /* The catalog relies on these two to pass names over. */
    REQUIRE(!matches || kp_compare_folded(name, glob->prefix, strlen(glob->prefix)) == 0);
    REQUIRE(!glob->is_literal || matches == kp_equal_folded(name, glob->prefix));
    size_t end = 0;
    for (size_t i = 0; matches && i < glob->capture_count; i++) {
        REQUIRE(captures[i].start >= end && captures[i].length > 0);
        end = (size_t)captures[i].start + captures[i].length;
        REQUIRE(end <= strlen(name) && !memchr(name + captures[i].start, '/', captures[i].length));
    }
    for (char *c = name; *c; c++)
        *c = kp_upper(*c);
    REQUIRE(matches == kp_glob_matches(glob, name, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    size_t length = strcspn(text, "\n");
    char *pattern = strndup(text, length), *name = text + length + (text[length] != 0);
    for (char *c = name; (c = strchr(c, '\\'));)
        *c = '/';
    kp_arena arena = {0};
    kp_diag diag = {0};
    const kp_glob *glob = kp_compile_glob(&arena, pattern, KP_NOWHERE, &diag);
    if (fuzz_verdict(glob, &diag) && glob)
        match(glob, name);
    kp_arena_free(&arena);
    free(pattern);
    free(text);
    return 0;
}
