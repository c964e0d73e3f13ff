#include "packager/project/glob.h"

#include "base/text.h"
#include "tests/support/unit.h"

/* The captures joined by "|", or "no". */
static void expect(const char *pattern, const char *name, const char *expected)
{
    kp_diag diag = {0};
    kp_buffer got = {0};
    kp_span spans[KP_MOST_CAPTURES];
    const kp_glob *glob = kp_compile_glob(&diag.arena, pattern, KP_NOWHERE, &diag);
    assert_non_null(glob);
    if (!kp_glob_matches(glob, name, spans))
        kp_append_string(&got, "no");
    else
        for (size_t i = 0; i < glob->capture_count; i++)
            kp_append_format(&got, "%.*s|", (int)spans[i].length, name + spans[i].start);
    if (!kp_equal(kp_buffer_text(&got), expected))
        fail_msg("'%s' on '%s' gave '%s', not '%s'", pattern, name, kp_buffer_text(&got), expected);
    kp_buffer_free(&got);
    kp_diag_free(&diag);
}

static void matches_the_documented_forms(void **unused)
{
    expect("UI\\*.png", "ui/A.PNG", "");
    expect("ui/*.png", "ui\\a.png", "");
    expect("ui/*.png", "ui/x/a.png", "no");
    expect("ui/**.png", "ui/x/a.png", "");
    expect("**/a.png", "a.png", "");
    expect("**/a.png", "ba.png", "no");
    expect("a**/b", "ab", "no");
    expect("c/{code}_{side}.png", "c/01_a_b.png", "01|a_b|");
    expect("{a}.png", ".png", "no");
    expect("{a}{b}", "\xc3\xa9z", "\xc3\xa9|z|");
    expect("{!}a{*}{{}b}?[", "!a*{b}?[", "");
    expect("a{*}", "ab", "no");
}

static void matches_whole_numbers_in_ranges(void **unused)
{
    expect("t{1-2}", "tx", "x|");
    expect("t#{2..10}", "t#2", "");
    expect("t#{2..10}", "t#10", "");
    expect("t#{2..10}", "t#1", "no");
    expect("t#{2..10}", "t#100", "no");
    expect("t#{2..10}", "t#", "no");
    expect("{a}{2..10}*", "x12_007.png", "x12_|");
    expect("*{1,5,9..}", "a4", "no");
    expect("*{1,5,9..}", "a5", "");
    expect("*{1,5,9..}", "a99999999999999999999999", "");
    expect("{1}", "a", "a|");
}

static void refuses_malformed_patterns(void **unused)
{
    static const char *const cases[][2] = {
        {"*.{png,jpg}", "alternatives"},
        {"a{b", "never closed"},
        {"{}", "no tag key"},
        {"{a/b}", "no tag key"},
        {"{type}", "'type'"},
        {"{a}/{a}", "twice"},
        {"{9..1}", "no range"},
        {"t#{1-9}", "no range"},
        {"{1...9}", "no range"},
        {"{1,}", "no range"},
        {"***", "three stars"},
        {"{a}{b}{c}{d}{e}{f}{g}{h}{i}{j}{k}{l}{m}{n}{o}{p}{q}", "16 captures"},
    };
    for (size_t i = 0; i < KP_COUNT(cases); i++) {
        kp_diag diag = {0};
        assert_null(kp_compile_glob(&diag.arena, cases[i][0], KP_AT("f", 3), &diag));
        assert_non_null(strstr(diag.messages.items[0].cause, cases[i][1]));
        assert_int_equal(diag.messages.items[0].place.line, 3);
        kp_diag_free(&diag);
    }
}

/* Plain backtracking would not finish this. */
static void survives_many_wildcards(void **unused)
{
    kp_buffer pattern = {0}, name = {0};
    for (int i = 0; i < 31; i++)
        kp_append_string(&pattern, "**a*a");
    kp_append_string(&pattern, "*b*");
    memset(kp_extend(&name, 4000), 'a', 4000);
    expect(pattern.data, name.data, "no");

    kp_diag diag = {0};
    kp_append_string(&pattern, "c*");
    assert_null(kp_compile_glob(&diag.arena, pattern.data, KP_NOWHERE, &diag));
    kp_diag_free(&diag);
    kp_buffer_free(&pattern);
    kp_buffer_free(&name);
}

/* The rules, read straight from the pattern. Captures are one letter. */
static bool naive(const char *pattern, bool starts_part, const char *name, kp_buffer *captures)
{
    if (*pattern != '*' && *pattern != '{')
        return kp_lower(*pattern) == kp_lower(*name) &&
               (!*name || naive(pattern + 1, *name == '/', name + 1, captures));
    bool is_capture = *pattern == '{', crosses = pattern[0] == '*' && pattern[1] == '*';
    bool is_folders = crosses && starts_part && pattern[2] == '/';
    const char *rest = pattern + (is_capture || is_folders ? 3 : crosses ? 2 : 1);
    size_t most = crosses ? strlen(name) : strcspn(name, "/"), before = captures->size;
    for (size_t length = is_capture; length <= most; length++) {
        if (is_folders && length && name[length - 1] != '/')
            continue;
        if (is_capture)
            kp_append_format(captures, "%.*s|", (int)length, name);
        if (naive(rest, is_folders, name + length, captures))
            return true;
        kp_truncate(captures, before);
    }
    return false;
}

static void random_pattern(uint64_t *seed, kp_buffer *out)
{
    static const char *const pieces[] = {"a", "B", "/", "*", "**", "**/", "{"};
    for (int count = (int)(next_random(seed) % 7); count >= 0; count--) {
        const char *piece = pieces[next_random(seed) % KP_COUNT(pieces)];
        if (*piece == '{')
            kp_append_format(out, "{%c}", 'k' + count);
        else if (*piece != '*' || !out->size || out->data[out->size - 1] != '*')
            kp_append_string(out, piece);
    }
}

static void agrees_with_a_naive_matcher(void **unused)
{
    enum { ROUNDS = 40000 };
    uint64_t seed = 1;
    size_t matched = 0;
    for (int round = 0; round < ROUNDS; round++) {
        kp_buffer pattern = {0}, captures = {0};
        char name[10] = {0};
        random_pattern(&seed, &pattern);
        for (size_t at = next_random(&seed) % sizeof name; at > 0; at--)
            name[at - 1] = "aAb/"[next_random(&seed) % 4];
        kp_extend(&captures, 0);
        bool matches = naive(kp_buffer_text(&pattern), true, name, &captures);
        expect(kp_buffer_text(&pattern), name, matches ? kp_buffer_text(&captures) : "no");
        matched += matches;
        kp_buffer_free(&pattern);
        kp_buffer_free(&captures);
    }
    assert_in_range(matched, ROUNDS / 20, ROUNDS / 2);
}

RUN_TESTS(TEST(matches_the_documented_forms), TEST(matches_whole_numbers_in_ranges),
          TEST(refuses_malformed_patterns), TEST(survives_many_wildcards),
          TEST(agrees_with_a_naive_matcher))
