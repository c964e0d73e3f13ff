#include "base/windows/command_line.h"

#include "base/path.h"
#include "base/quoting.h"
#include "base/text.h"
#include "base/windows/win32.h"

bool kp_is_batch_file(const char *program)
{
    return kp_ends_with_folded(program, ".bat") || kp_ends_with_folded(program, ".cmd");
}

static const char *with_backslashes(kp_arena *arena, const char *path)
{
    char *native = kp_arena_string(arena, path);
    for (char *c = native; (c = strchr(c, '/'));)
        *c = '\\';
    return native;
}

static const char *windows_folder(kp_arena *arena)
{
    WCHAR wide[MAX_PATH + 1] = L"";
    GetSystemWindowsDirectoryW(wide, MAX_PATH);
    return with_backslashes(arena, kp_narrow_path(arena, wide));
}

const char *kp_command_shell(kp_arena *arena)
{
    return kp_arena_format(arena, "%s\\System32\\cmd.exe", windows_folder(arena));
}

const char *kp_temporary_folder(kp_arena *arena)
{
    WCHAR wide[MAX_PATH + 2] = L"";
    GetTempPathW(MAX_PATH + 1, wide);
    return kp_absolute_path(arena, kp_narrow_path(arena, wide));
}

/* Many programs cannot start without SystemRoot. */
void kp_add_fixed_environment(kp_strings *environment, const char *home, kp_arena *arena)
{
    static const char *const fixed[] = {"PATHEXT=.COM;.EXE;.BAT;.CMD", "LC_ALL=C.UTF-8", "TZ=UTC",
                                        "SOURCE_DATE_EPOCH=946684800"};
    static const char *const homes[] = {"HOME",   "USERPROFILE", "APPDATA", "LOCALAPPDATA",
                                        "TMPDIR", "TEMP",        "TMP"};
    const char *windows = windows_folder(arena);
    KP_PUSH(environment, kp_arena_format(arena, "PATH=%s\\System32;%s", windows, windows));
    KP_PUSH(environment, kp_arena_format(arena, "SystemRoot=%s", windows));
    KP_PUSH(environment, kp_arena_format(arena, "ComSpec=%s", kp_command_shell(arena)));
    for (size_t i = 0; i < KP_COUNT(fixed); i++)
        KP_PUSH(environment, fixed[i]);
    for (size_t i = 0; i < KP_COUNT(homes); i++)
        KP_PUSH(environment,
                kp_arena_format(arena, "%s=%s", homes[i], with_backslashes(arena, home)));
}

static bool is_plain(const char *word)
{
    for (const char *c = word; *c; c++)
        if (!kp_is_alphanumeric(*c) && !strchr("-_./\\:+", *c))
            return false;
    return word[0];
}

/* To a batch file, a backslash is no escape. */
static void append_word(kp_buffer *out, const char *word, bool is_for_batch)
{
    if (is_plain(word))
        kp_append_string(out, word);
    else if (is_for_batch)
        kp_append_format(out, "\"%s\"", word);
    else
        kp_append_microsoft_word(out, word);
}

/* cmd.exe acts on these even between quotes. */
static bool check_batch_word(const kp_child *child, const char *word, kp_diag *diag)
{
    for (const char *c = word; *c; c++) {
        if ((unsigned char)*c >= ' ' && !strchr("\"%!", *c))
            continue;
        kp_fail(diag, KP_IN(child->program),
                "cannot give '%s' to a batch file: cmd.exe would not take it as text", word);
        return kp_cure(diag, "leave out \", %%, ! and control characters, or run an .exe instead");
    }
    return true;
}

/* Programs find their own files by the first word, so that is the whole path. */
bool kp_append_command_line(kp_buffer *out, const kp_child *child, kp_diag *diag)
{
    kp_arena arena = {0};
    bool is_batch = kp_is_batch_file(child->program), ok = true;
    kp_append_string(out, is_batch ? "cmd.exe /d /e:on /v:off /s /c \"" : "");
    for (size_t i = 0; ok && i < child->words.count; i++) {
        const char *word = i ? child->words.items[i] : with_backslashes(&arena, child->program);
        ok = !is_batch || check_batch_word(child, word, diag);
        kp_append_string(out, i ? " " : "");
        append_word(out, word, is_batch);
    }
    kp_append_string(out, is_batch ? "\"" : "");
    kp_arena_free(&arena);
    return ok;
}

static void append_for_cmd(kp_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("\"%^&|<>()", *text))
            kp_append_char(out, '^');
        kp_append_char(out, *text);
    }
}

/* It runs in a cmd.exe of its own, so that the person's shell keeps its variables. */
void kp_append_child_command(kp_buffer *out, const kp_child *child)
{
    kp_arena arena = {0};
    kp_buffer line = {0}, word = {0};
    kp_append_string(&line, "cd /d ");
    append_for_cmd(&line, with_backslashes(&arena, child->folder));
    KP_EACH (variable, &child->environment) {
        kp_append_string(&line, "&& set ");
        append_for_cmd(&line, *variable);
    }
    kp_append_string(&line, "&& ");
    append_word(&line, with_backslashes(&arena, child->program), true);
    for (size_t i = 1; i < child->words.count; i++) {
        kp_truncate(&word, 0);
        append_word(&word, child->words.items[i], kp_is_batch_file(child->program));
        kp_append_char(&line, ' ');
        append_for_cmd(&line, word.data);
    }
    if (strpbrk(line.data, "\"%")) {
        kp_append_string(out, "cmd /d /s /c ^\"");
        append_for_cmd(out, line.data);
        kp_append_string(out, "^\"");
    } else {
        kp_append_format(out, "cmd /d /s /c \"%s\"", line.data);
    }
    kp_buffer_free(&line);
    kp_buffer_free(&word);
    kp_arena_free(&arena);
}
