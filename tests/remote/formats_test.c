#include "base/text.h"
#include "packager/remote/entry.h"
#include "packager/remote/s3.h"
#include "tests/support/unit.h"

/* The example "GET Object" of Amazon's "Signature Calculations for the Authorization Header". */
static void signs_as_amazon_does(void **state)
{
    kp_s3_keys keys = {"us-east-1", "AKIAIOSFODNN7EXAMPLE",
                       "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"};
    kp_s3_request request = {"GET", "examplebucket.s3.amazonaws.com", "/test.txt",
                             kp_sha256_of("", 0), 1369353600};
    kp_arena arena = {0};
    kp_strings headers = {0};
    KP_PUSH(&headers, "range:bytes=0-9");
    kp_sign_s3_request(&arena, &keys, &request, &headers);
    assert_string_equal(headers.items[headers.count - 1],
                        "authorization:AWS4-HMAC-SHA256 "
                        "Credential=AKIAIOSFODNN7EXAMPLE/20130524/us-east-1/s3/aws4_request, "
                        "SignedHeaders=host;range;x-amz-content-sha256;x-amz-date, Signature="
                        "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");
    free(headers.items);
    kp_arena_free(&arena);
}

static kp_buffer sample_entry(kp_sha256 name)
{
    kp_buffer bytes = {0};
    kp_encode_remote_entry(name, &(kp_remote_entry){"note", 4, {kp_sha256_of("abc", 3), 300}},
                           &bytes);
    return bytes;
}

static void an_entry_is_an_action_result(void **state)
{
    static const char start[] = "\x12\x4f\x0a\x06object\x12\x45\x0a\x40"
                                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
                                "\x10\xac\x02\x2a\x24";
    kp_sha256 name = kp_name_remote_entry((kp_digest){1, 2});
    kp_buffer bytes = sample_entry(name);
    assert_memory_equal(bytes.data, start, sizeof start - 1);

    /* bazel-remote adds the writer's address, as execution_metadata.worker. */
    kp_append_string(&bytes, "\x4a\x06\x0a\x04host");
    kp_remote_entry entry;
    assert_true(kp_decode_remote_entry(name, bytes.data, bytes.size, &entry));
    assert_int_equal(entry.object.size, 300);
    assert_int_equal(entry.note_size, 4);
    assert_memory_equal(entry.note, "note", 4);
    kp_buffer_free(&bytes);
}

static void no_other_bytes_pass_for_an_entry(void **state)
{
    kp_sha256 name = kp_name_remote_entry((kp_digest){1, 2});
    kp_buffer bytes = sample_entry(name);
    kp_remote_entry entry;
    assert_false(kp_decode_remote_entry(kp_name_remote_entry((kp_digest){2, 1}), bytes.data,
                                        bytes.size, &entry));
    for (size_t at = 0; at < bytes.size; at++) {
        assert_false(kp_decode_remote_entry(name, bytes.data, at, &entry));
        bytes.data[at] ^= 1;
        bool is_in_file_name = at >= 4 && at < 10;
        assert_int_equal(kp_decode_remote_entry(name, bytes.data, bytes.size, &entry),
                         is_in_file_name);
        bytes.data[at] ^= 1;
    }
    kp_buffer_free(&bytes);
}

static void set_variable(const char *name, const char *value)
{
#ifdef _WIN32
    _putenv_s(name, value);
#else
    setenv(name, value, 1);
#endif
}

/* Reading the settings makes no request. */
static void finds_buckets(void **state)
{
    static const char *const cases[][4] = {
        {"s3://art", "", "", "https://art.s3.us-east-1.amazonaws.com"},
        {"s3://art/a b+/", "eu-west-1", "", "https://art.s3.eu-west-1.amazonaws.com/a%20b%2B"},
        {"s3://my.art/a", "eu-west-1", "", "https://s3.eu-west-1.amazonaws.com/my.art/a"},
        {"s3://art", "cn-north-1", "", "https://art.s3.cn-north-1.amazonaws.com.cn"},
        {"s3://art/a", "", "http://Store:80/", "http://store/art/a"},
        {"s3://art", "", "https://[::1]:9000/s3", "https://[::1]:9000/s3/art"},
    };
    for (size_t i = 0; i < KP_COUNT(cases); i++) {
        set_variable("KEAPACK_REMOTE", cases[i][0]);
        set_variable("AWS_REGION", cases[i][1]);
        set_variable("AWS_ENDPOINT_URL", cases[i][2]);
        kp_arena arena = {0};
        kp_diag diag = {0};
        const kp_remote_settings *settings = NULL;
        assert_true(kp_read_remote_settings(&arena, &settings, &diag));
        assert_string_equal(kp_format_address(&arena, &settings->server->address), cases[i][3]);
        kp_arena_free(&arena);
    }
}

RUN_TESTS(TEST(signs_as_amazon_does), TEST(an_entry_is_an_action_result),
          TEST(no_other_bytes_pass_for_an_entry), TEST(finds_buckets))
