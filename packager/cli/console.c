#include "packager/cli/console.h"

#include "base/process.h"
#include "base/text.h"

#include <inttypes.h>
#include <utf8proc.h>

#define TERMINAL_INTERVAL 0.1
#define LOG_INTERVAL 5.0

static struct {
    double last_time;
    bool on_terminal, showing;
} meter;

static void clear_progress(void)
{
    if (meter.showing)
        fputs("\r\033[K", stderr);
    meter.showing = false;
}

static void show_progress(void *context, const char *activity, uint64_t done, uint64_t total)
{
    (void)context;
    double now = kp_seconds();
    if (now - meter.last_time < (meter.on_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL))
        return;
    meter.last_time = now;
    clear_progress();
    fprintf(stderr, "%s %" PRIu64, activity, done);
    if (total)
        fprintf(stderr, "/%" PRIu64, total);
    meter.showing = meter.on_terminal;
    if (!meter.on_terminal)
        fputc('\n', stderr);
}

kp_progress kp_console_progress(void)
{
    meter.on_terminal = kp_is_terminal(stderr);
    meter.last_time = kp_seconds();
    return (kp_progress){.report = show_progress};
}

KP_PRINTF(2, 0) static void append_clean(kp_buffer *out, const char *format, va_list arguments)
{
    kp_buffer raw = {0};
    kp_append_vformat(&raw, format, arguments);
    kp_append_printable(out, kp_buffer_text(&raw));
    kp_buffer_free(&raw);
}

KP_PRINTF(2, 0) static void print_clean(FILE *stream, const char *format, va_list arguments)
{
    kp_buffer line = {0};
    append_clean(&line, format, arguments);
    clear_progress();
    kp_append_char(&line, '\n');
    fputs(line.data, stream);
    kp_buffer_free(&line);
}

void kp_print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_clean(stdout, format, arguments);
    va_end(arguments);
}

void kp_print_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_clean(stderr, format, arguments);
    va_end(arguments);
}

static void print_message(const kp_message *message, bool colour)
{
    kp_buffer head = {0};
    kp_append_printable(&head, message->place.file ? message->place.file : "keapack");
    if (message->place.file && message->place.line)
        kp_append_format(&head, ":%" PRIu32, message->place.line);
    const char *word = message->is_error ? "error" : "warning";
    if (colour)
        kp_append_format(&head, ": \033[1;%dm%s\033[0m: ", message->is_error ? 31 : 33, word);
    else
        kp_append_format(&head, ": %s: ", word);
    kp_append_printable(&head, message->cause);
    kp_append_char(&head, '\n');
    fputs(head.data, stderr);
    kp_buffer_free(&head);
    KP_EACH (line, &message->details)
        kp_print_remark("    %s", *line);
    if (message->cure)
        kp_print_remark("  fix: %s", message->cure);
}

void kp_print_diag(kp_diag *diag)
{
    const char *no_colour = getenv("NO_COLOR");
    bool colour = kp_is_terminal(stderr) && !(no_colour && no_colour[0]);
    clear_progress();
    KP_EACH (message, &diag->messages)
        print_message(message, colour);
    kp_diag counts = {.errors = diag->errors, .warnings = diag->warnings};
    kp_diag_free(diag);
    *diag = counts;
}

void kp_add_cell(kp_columns *columns, const char *format, ...)
{
    kp_buffer cell = {0};
    va_list arguments;
    va_start(arguments, format);
    append_clean(&cell, format, arguments);
    va_end(arguments);
    KP_PUSH(&columns->cells, kp_arena_slice(&columns->arena, cell.data, cell.size));
    kp_buffer_free(&cell);
}

void kp_add_headings(kp_columns *columns, const char *headings)
{
    while (*headings) {
        size_t length = strcspn(headings, "|");
        kp_add_cell(columns, "%.*s", (int)length, headings);
        headings += length + (headings[length] == '|');
    }
}

static int width_on_screen(const char *text)
{
    int width = 0;
    while (*text) {
        utf8proc_int32_t point;
        text += utf8proc_iterate((const uint8_t *)text, -1, &point); /* cells are valid UTF-8 */
        width += utf8proc_charwidth(point);
    }
    return width;
}

void kp_print_columns(kp_columns *columns)
{
    size_t count = strlen(columns->alignment);
    int *widths = kp_alloc(count, sizeof *widths);
    for (size_t i = 0; i < columns->cells.count; i++) {
        int width = width_on_screen(columns->cells.items[i]);
        widths[i % count] = width > widths[i % count] ? width : widths[i % count];
    }
    clear_progress();
    int pending = 0; /* blanks, held back so that no line ends in them */
    for (size_t i = 0; i < columns->cells.count; i++) {
        const char *cell = columns->cells.items[i];
        int padding = widths[i % count] - width_on_screen(cell);
        bool right = columns->alignment[i % count] == 'r';
        pending += right ? padding : 0;
        if (cell[0]) {
            printf("%*s%s", pending, "", cell);
            pending = 0;
        }
        pending += right ? 2 : padding + 2;
        if (i % count == count - 1) {
            putchar('\n');
            pending = 0;
        }
    }
    free(widths);
    free(columns->cells.items);
    kp_arena_free(&columns->arena);
}

/* jansson leaves DEL and the C1 controls as they are, and a terminal may obey them. */
void kp_put_json(const json_t *value, size_t flags)
{
    char *text = json_dumps(value, flags | JSON_ENCODE_ANY);
    if (!text)
        kp_run_out_of_memory();
    for (const char *at = text; *at;) {
        size_t plain = strcspn(at, "\x7f\xc2");
        fwrite(at, 1, plain, stdout);
        at += plain;
        if (*at == '\xc2' && (unsigned char)at[1] >= 0xa0) {
            putchar(*at++);
        } else if (*at) {
            at += *at == '\xc2';
            printf("\\u%04x", (unsigned char)*at++);
        }
    }
    free(text);
}

void kp_print_json(json_t *value)
{
    clear_progress();
    kp_put_json(value, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
}

void kp_print_json_item(size_t *count, json_t *item)
{
    clear_progress();
    fputs((*count)++ ? ",\n  " : "[\n  ", stdout);
    kp_put_json(item, 0);
    json_decref(item);
}

void kp_end_json_list(size_t count)
{
    puts(count ? "\n]" : "[]");
}
