/* The bytes of an entry under ac/. They are an ActionResult of Bazel's remote execution API, since
 * bazel-remote stores nothing else there. Its one output file is the object, and its standard
 * output is a checksum and then the note. */
#pragma once

#include "packager/remote/remote.h"

/* A server may add fields of its own. */
enum { KP_LARGEST_ENTRY = KP_LARGEST_NOTE + 4096 };

typedef struct kp_remote_entry {
    const void *note;
    size_t note_size;
    kp_object object; /* of size 0 if there is none */
} kp_remote_entry;

kp_sha256 kp_name_remote_entry(kp_digest key);
void kp_encode_remote_entry(kp_sha256 name, const kp_remote_entry *entry, kp_buffer *out);

/* False unless the bytes are an entry of that name. The note then points into them. */
bool kp_decode_remote_entry(kp_sha256 name, const void *bytes, size_t size, kp_remote_entry *entry);
