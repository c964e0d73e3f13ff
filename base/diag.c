#include "base/diag.h"

#include "base/buffer.h"
#include "base/system.h"

#include <errno.h>
#include <string.h>

KP_PRINTF(2, 0)
static const char *keep_text(kp_diag *diag, const char *format, va_list arguments)
{
    kp_buffer text = {0};
    kp_append_vformat(&text, format, arguments);
    const char *kept = kp_arena_slice(&diag->arena, text.data, text.size);
    kp_buffer_free(&text);
    return kept;
}

static kp_message *newest(kp_diag *diag)
{
    return &diag->messages.items[diag->messages.count - 1];
}

void kp_add_message(kp_diag *diag, bool is_error, kp_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = keep_text(diag, format, arguments);
    va_end(arguments);
    if (place.file)
        place.file = kp_arena_string(&diag->arena, place.file);
    KP_PUSH(&diag->messages, (kp_message){.is_error = is_error, .place = place, .cause = cause});
    ++*(is_error ? &diag->errors : &diag->warnings);
}

void kp_set_cure(kp_diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    newest(diag)->cure = keep_text(diag, format, arguments);
    va_end(arguments);
}

void kp_detail(kp_diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = keep_text(diag, format, arguments);
    va_end(arguments);
    KP_PUSH(&newest(diag)->details, line);
}

static bool is_disk_full(int code)
{
#ifdef EDQUOT
    if (code == EDQUOT)
        return true;
#endif
    return code == ENOSPC;
}

void kp_add_system_error(kp_diag *diag, const char *path, const char *action)
{
    int code = errno;
    kp_fail(diag, KP_IN(path), "cannot %s: %s", action, kp_error_text(&diag->arena, code));
    if (is_disk_full(code))
        kp_cure(diag, "free some space on that disk and run again");
    else if (code == EACCES || code == EPERM || code == EROFS)
        kp_cure(diag, "check the permissions of the file and of its folder");
}

bool kp_is_all_clear(kp_diag *diag, bool is_strict)
{
    if (is_strict && diag->warnings && !diag->errors)
        kp_fail(diag, KP_NOWHERE, "--strict makes the warning%s above an error",
                diag->warnings == 1 ? "" : "s");
    return diag->errors == 0;
}

void kp_diag_copy(kp_diag *into, const kp_diag *from)
{
    KP_EACH (message, &from->messages) {
        kp_add_message(into, message->is_error, message->place, "%s", message->cause);
        KP_EACH (line, &message->details)
            kp_detail(into, "%s", *line);
        if (message->cure)
            kp_cure(into, "%s", message->cure);
    }
}

void kp_diag_merge(kp_diag *into, kp_diag *from)
{
    kp_diag_copy(into, from);
    kp_diag_free(from);
}

void kp_diag_free(kp_diag *diag)
{
    KP_EACH (message, &diag->messages)
        free(message->details.items);
    free(diag->messages.items);
    kp_arena_free(&diag->arena);
    *diag = (kp_diag){0};
}
