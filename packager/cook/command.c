#include "packager/cook/command.h"

#include "base/text.h"

enum { FIRST_LINES = 15, LAST_LINES = 15, LONGEST_LINE = 500 };

static bool is_set_by(const kp_strings *variables, const char *variable)
{
    KP_EACH (other, variables)
        if (strncmp(*other, variable, strcspn(variable, "=") + 1) == 0)
            return true;
    return false;
}

void kp_add_cooker_environment(kp_strings *environment, const kp_cooker *cooker, const char *home,
                               kp_arena *arena)
{
    kp_strings fixed = {0};
    kp_add_fixed_environment(&fixed, home, arena);
    KP_EACH (variable, &fixed)
        if (!is_set_by(&cooker->env, *variable))
            KP_PUSH(environment, *variable);
    KP_EACH (variable, &cooker->env)
        KP_PUSH(environment, *variable);
    free(fixed.items);
}

/* Programs take these first characters for an option, or for a file of options. */
static void append_name(kp_buffer *out, const char *name)
{
    kp_append_string(out, strchr("-+@", name[0]) ? "./" : "");
    kp_append_string(out, name);
}

const char *kp_fill_in_word(const char *word, const char *in, const char *out, kp_arena *arena)
{
    kp_buffer filled = {0};
    while (*word) {
        bool is_in = kp_starts_with(word, "{in}");
        if (is_in || kp_starts_with(word, "{out}")) {
            append_name(&filled, is_in ? in : out);
            word = strchr(word, '}') + 1;
        } else {
            kp_append_char(&filled, *word++);
        }
    }
    const char *result = kp_arena_string(arena, kp_buffer_text(&filled));
    kp_buffer_free(&filled);
    return result;
}

const char *kp_word_ending(const kp_child *child, const kp_child_result *result, kp_arena *arena)
{
    switch (result->ending) {
    case KP_EXITED:
        return kp_arena_format(arena, "exited with status %d", result->status);
    case KP_CRASHED:
        return result->status < 0
                   ? kp_arena_format(arena, "crashed with code 0x%X", (unsigned)result->status)
                   : kp_arena_format(arena, "was ended by signal %d", result->status);
    case KP_TIMED_OUT:
        return kp_arena_format(arena, "was stopped at its limit of %g seconds", child->seconds);
    case KP_PRINTED_TOO_MUCH:
        return kp_arena_format(arena, "was stopped for printing more than %s",
                               kp_format_size(child->most_printed).text);
    case KP_WROTE_TOO_MUCH:
        return kp_arena_format(arena, "wrote more than the limit of %s",
                               kp_format_size(child->largest_file).text);
    default:
        return "was cancelled";
    }
}

static size_t count_lines(const kp_buffer *text)
{
    size_t count = text->size && text->data[text->size - 1] != '\n';
    for (size_t i = 0; i < text->size; i++)
        count += text->data[i] == '\n';
    return count;
}

static void detail_printed(const kp_buffer *text, kp_diag *diag)
{
    size_t count = count_lines(text);
    kp_detail(diag, count ? "it printed:" : "it printed nothing");
    for (size_t line = 0, at = 0; line < count; line++) {
        const char *start = text->data + at, *end = memchr(start, '\n', text->size - at);
        size_t length = end ? (size_t)(end - start) : text->size - at;
        at += length + 1;
        length -= length && start[length - 1] == '\r';
        if (line < FIRST_LINES || line + LAST_LINES >= count)
            kp_detail(diag, "| %.*s", length < LONGEST_LINE ? (int)length : LONGEST_LINE, start);
        else if (line == FIRST_LINES)
            kp_detail(diag, "... %zu more lines ...", count - FIRST_LINES - LAST_LINES);
    }
}

void kp_detail_run(const kp_child *child, const kp_child_result *result, kp_diag *diag)
{
    kp_buffer command = {0};
    KP_EACH (word, &child->words) {
        kp_append_char(&command, ' ');
        kp_append_shell_word(&command, *word);
    }
    kp_detail(diag, "the command:%s", command.data);
    kp_buffer_free(&command);
    detail_printed(&result->printed, diag);
}
