#include "packager/farm/report.h"

#include "packager/formats/bytes.h"

/* The two texts follow, with a NUL between them. */
enum { NOTE_DONE = 0, NOTE_IS_FINISHED = 8, NOTE_TEXTS = 9 };

static kp_digest key_of(kp_task_id task)
{
    unsigned char fields[24];
    kp_store_digest(fields, task.job);
    kp_store32(fields + 16, task.index);
    kp_store32(fields + 20, task.count);
    return kp_digest_of(fields, sizeof fields);
}

void kp_send_report(kp_remote *remote, kp_task_id task, const kp_task_report *report)
{
    kp_buffer note = {0};
    kp_append64(&note, report->done);
    kp_append_char(&note, (char)report->is_finished);
    kp_append_terminated(&note, kp_buffer_text(&report->refusal));
    kp_append_string(&note, kp_buffer_text(&report->failure));
    kp_put_entry(remote, key_of(task), note.data,
                 note.size < KP_LARGEST_NOTE ? note.size : KP_LARGEST_NOTE, NULL);
    kp_buffer_free(&note);
}

bool kp_fetch_report(kp_remote *remote, kp_task_id task, kp_task_report *report)
{
    kp_buffer note = {0};
    bool ok = kp_get_entry(remote, key_of(task), &note, NULL) && note.size > NOTE_TEXTS;
    if (ok) {
        kp_free_task_report(report);
        report->done = kea_load64((const unsigned char *)note.data + NOTE_DONE);
        report->is_finished = note.data[NOTE_IS_FINISHED] != 0;
        kp_append_string(&report->refusal, note.data + NOTE_TEXTS);
        size_t rest = NOTE_TEXTS + report->refusal.size + 1;
        kp_append_string(&report->failure, rest < note.size ? note.data + rest : "");
    }
    kp_buffer_free(&note);
    return ok;
}

void kp_free_task_report(kp_task_report *report)
{
    kp_buffer_free(&report->refusal);
    kp_buffer_free(&report->failure);
    *report = (kp_task_report){0};
}
