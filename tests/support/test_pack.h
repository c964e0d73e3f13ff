/* Packs for tests, made by the real writer in a folder of their own. scripts/test removes the
 * folders at the end. A zeroed test_pack is empty; whatever goes wrong fails the test. */
#pragma once

#include "packager/pack/writer.h"
#include "runtime/kea.h"
#include "tests/support/unit.h"

typedef struct test_pack {
    kp_arena arena;
    kp_sources sources;
    kp_pack_contents contents;
    const char *folder;
    const char *name; /* of the file; "test.kea" if NULL */
    /* Set by test_pack_write. */
    const char *path;
    unsigned char *bytes; /* a copy of the file, exactly `size` long so that ASan sees overruns */
    size_t size;
} test_pack;

/* The entry is valid until the next one is added. Push its footer with KP_PUSH, in any order. */
kp_pack_entry *test_pack_add(test_pack *made, const char *name, const void *bytes, size_t size);
kp_pack_entry *test_pack_add_text(test_pack *made, const char *name, const char *text);
void test_pack_need(kp_pack_entry *entry, uint64_t guid);
void test_pack_weak(kp_pack_entry *entry, uint64_t guid);
void test_pack_tag(test_pack *made, kp_pack_entry *entry, const char *key, const char *value);

/* Names the file and puts it in the folder of `beside`, which must outlive its use. Call it first.
 */
void test_pack_place(test_pack *made, test_pack *beside, const char *name);

/* May be called again, which replaces the file and `bytes`. */
void test_pack_write(test_pack *made, kp_compression compression, bool names);

/* Of what was last written, for another pack's `contents.stacking`, which test_pack_free frees. */
kp_digest test_pack_fingerprint(const test_pack *made);
void test_pack_free(test_pack *made);

typedef enum test_source { FROM_FILE, FROM_MEMORY, FROM_IO, SOURCE_COUNT } test_source;

/* FROM_MEMORY and FROM_IO read `bytes` and `size`, and so see a test's changes to them. */
kea_status test_pack_try_open(test_pack *made, test_source source, const kea_options *options,
                              kea_pack **out);
kea_status test_pack_mount(test_pack *made, test_source source, kea_pack *pack);
kea_pack *test_pack_open(test_pack *made, test_source source, const kea_options *options);

/* Reads `bytes`, and aborts if asked for anything outside them. */
kea_io test_pack_io(test_pack *made);

kea_asset must_find(const kea_pack *pack, const char *name);
void assert_asset_text(const kea_pack *pack, const char *name, const char *text);

/* Seeded bytes that live as long as `made`: stretches that compress, then ones that do not. */
unsigned char *test_pack_sample(test_pack *made, size_t size, size_t stretch);
