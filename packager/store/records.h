/* The records of assets.kesa or tags.ket, with their comments. docs/stored.md has the format. */
#pragma once

#include "base/files.h"
#include "base/table.h"
#include "packager/store/fields.h"

typedef enum kp_record_kind { KP_ASSET_RECORD, KP_KEY_RECORD, KP_TAG_RECORD } kp_record_kind;

typedef struct kp_stored {
    kp_record_kind kind;
    const char *name;  /* an asset's, or a key */
    const char *value; /* a KP_TAG_RECORD's, and otherwise "" */
    kp_fields fields;
    const char *above, *beside; /* whole comment lines, and the comment at its end; or NULL */
    uint32_t line;              /* 0 if it is new */
    bool is_gone;               /* only its comments are left */
} kp_stored;

typedef struct kp_records {
    const char *path; /* of the file */
    const char *name; /* of the file in messages, which is the same at any root */
    bool holds_tags;
    kp_stamp stamp;                /* of the file as read; zero if there was none */
    const char *opening, *closing; /* comment lines that belong to no record; or NULL */
    KP_ARRAY(kp_stored) all;       /* in no order */
    kp_table by_guid;
    kp_arena arena;
} kp_records;

/* Zero all but `path`, `name` and `holds_tags` first. No file means no records. */
bool kp_read_records(kp_records *records, kp_diag *diag);
void kp_free_records(kp_records *records);

/* By kind, name and value, ignoring ASCII case. NULL if there is none. */
kp_stored *kp_find_record(const kp_records *records, kp_stored like);

/* The same, but adds an empty one if need be, which moves the others. It borrows the text. */
kp_stored *kp_ensure_record(kp_records *records, kp_stored like);

/* Gives record `index` another name and value. If those have a record, that one gains its comments.
 */
void kp_rename_record(kp_records *records, size_t index, const char *name, const char *value);

/* Copies of all, gone ones too, in the file's order. Release with free(). */
kp_stored *kp_sorted_records(const kp_records *records);

/* Append one record's line, without comments or a line end; and the whole file. */
void kp_append_record(kp_buffer *out, const kp_stored *record);
void kp_append_records(kp_buffer *out, const kp_records *records);

/* The hash of the records, or 0 if there are none. */
uint64_t kp_records_version(const kp_records *records);

/* Whether both are gone, or would be written as the same line. */
bool kp_same_record(const kp_stored *a, const kp_stored *b);
bool kp_same_comments(const kp_stored *a, const kp_stored *b);

/* Adds comment lines to those above a record. `lines` may be NULL. */
void kp_add_comments(kp_records *records, kp_stored *record, const char *lines);

static inline kp_stored kp_asset_record(const char *name)
{
    return (kp_stored){.kind = KP_ASSET_RECORD, .name = name, .value = ""};
}

/* For the key alone if `value` is NULL. */
static inline kp_stored kp_tag_record(const char *key, const char *value)
{
    return (kp_stored){
        .kind = value ? KP_TAG_RECORD : KP_KEY_RECORD, .name = key, .value = value ? value : ""};
}
