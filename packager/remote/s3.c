#include "packager/remote/s3.h"

#include "base/text.h"
#include "base/threads.h"

static kp_sha256 sign(kp_sha256 key, const char *text)
{
    return kp_hmac_sha256(key.bytes, sizeof key.bytes, text, strlen(text));
}

static const char *format_time(kp_arena *arena, time_t time)
{
    char text[32] = "";
    kp_enter(kp_library_mutex());
    const struct tm *parts = gmtime(&time);
    size_t length = parts ? strftime(text, sizeof text, "%Y%m%dT%H%M%SZ", parts) : 0;
    kp_leave(kp_library_mutex());
    return kp_arena_slice(arena, text, length);
}

void kp_sign_s3_request(kp_arena *arena, const kp_s3_keys *keys, const kp_s3_request *request,
                        kp_strings *headers)
{
    const char *time = format_time(arena, request->time);
    const char *day = kp_arena_format(arena, "%.8s", time);
    kp_sha256_text body = kp_format_sha256(request->body);

    KP_PUSH(headers, kp_arena_format(arena, "host:%s", request->host));
    KP_PUSH(headers, kp_arena_format(arena, "x-amz-content-sha256:%s", body.text));
    KP_PUSH(headers, kp_arena_format(arena, "x-amz-date:%s", time));
    if (keys->session_token)
        KP_PUSH(headers, kp_arena_format(arena, "x-amz-security-token:%s", keys->session_token));
    KP_SORT(headers, kp_compare_strings);

    kp_buffer canonical = {0};
    const char *names = "";
    kp_append_format(&canonical, "%s\n%s\n\n", request->method, request->path);
    KP_EACH (header, headers) {
        kp_append_format(&canonical, "%s\n", *header);
        names = kp_arena_format(arena, "%s%s%.*s", names, *names ? ";" : "",
                                (int)strcspn(*header, ":"), *header);
    }
    kp_append_format(&canonical, "\n%s\n%s", names, body.text);
    kp_sha256_text digest = kp_format_sha256(kp_sha256_of(canonical.data, canonical.size));
    kp_buffer_free(&canonical);

    const char *secret = kp_arena_format(arena, "AWS4%s", keys->secret);
    kp_sha256 key = kp_hmac_sha256(secret, strlen(secret), day, strlen(day));
    key = sign(sign(sign(key, keys->region), "s3"), "aws4_request");
    const char *scope = kp_arena_format(arena, "%s/%s/s3/aws4_request", day, keys->region);
    kp_sha256_text signature = kp_format_sha256(sign(
        key, kp_arena_format(arena, "AWS4-HMAC-SHA256\n%s\n%s\n%s", time, scope, digest.text)));
    KP_PUSH(headers, kp_arena_format(arena,
                                     "authorization:AWS4-HMAC-SHA256 Credential=%s/%s, "
                                     "SignedHeaders=%s, Signature=%s",
                                     keys->id, scope, names, signature.text));
}

kp_s3_code kp_find_s3_code(const char *body)
{
    kp_s3_code code = {0};
    const char *start = strstr(body, "<Code>");
    if (!start)
        return code;
    start += strlen("<Code>");
    size_t length = 0;
    while (kp_is_alphanumeric(start[length]))
        length++;
    if (length < sizeof code.text && start[length] == '<')
        memcpy(code.text, start, length);
    return code;
}
