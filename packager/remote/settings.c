#include "packager/remote/remote.h"

#include "base/text.h"
#include "packager/remote/server.h"

/* An empty variable counts as unset, since CI systems give secrets that way to strangers. */
static const char *variable(kp_arena *arena, const char *name)
{
    const char *value = getenv(name);
    return value && *value ? kp_arena_string(arena, value) : NULL;
}

static const char *either(kp_arena *arena, const char *first, const char *second)
{
    const char *value = variable(arena, first);
    return value ? value : variable(arena, second);
}

/* A line break in one would start another header. */
static bool read_credential(kp_arena *arena, const char *name, const char **value, kp_diag *diag)
{
    *value = variable(arena, name);
    for (const char *c = *value; c && *c; c++) {
        if ((unsigned char)*c <= ' ' || (unsigned char)*c > '~') {
            kp_fail(diag, KP_NOWHERE, "%s holds a space, a line break or a character outside ASCII",
                    name);
            return kp_cure(diag, "set it to the credential alone");
        }
    }
    return true;
}

/* Clients and servers disagree on what empty, "." and ".." parts mean. */
static const char *clean_path(kp_arena *arena, const char **path, const char *kept)
{
    size_t length = strlen(*path);
    while (length > 0 && (*path)[length - 1] == '/')
        length--;
    const char *closed = kp_arena_join(arena, *path, length, "/");
    if (strstr(closed, "//") || strstr(closed, "/./") || strstr(closed, "/../"))
        return "has an empty, '.' or '..' part in its path";
    *path = kp_escape_path(arena, kp_arena_slice(arena, *path, length), kept);
    return NULL;
}

static const char *parse_base(kp_arena *arena, const char *text, kp_address *address)
{
    const char *problem = kp_parse_address(arena, text, address);
    if (problem)
        return problem;
    /* It may be the rest of a password with a slash in it, which no message may show. */
    if (strchr(address->path, '@'))
        return "has '@' in its path; write '/' in a password as %2F, and '@' in a path as %40";
    if (strpbrk(address->path, "?#"))
        return "has a query or a fragment";
    return clean_path(arena, &address->path, "%!$&'()*+,;=:");
}

static bool refuse_address(const char *problem, kp_diag *diag)
{
    kp_fail(diag, KP_NOWHERE, KP_REMOTE_VARIABLE " %s", problem);
    return kp_cure(diag, "write http://HOST/PATH, https://HOST/PATH or s3://BUCKET/PATH");
}

static bool read_s3_keys(kp_arena *arena, kp_s3_keys *keys, kp_diag *diag)
{
    const char *region = either(arena, "AWS_REGION", "AWS_DEFAULT_REGION");
    keys->region = region ? region : "us-east-1";
    if (!kp_is_made_of(keys->region, "-_")) {
        kp_fail(diag, KP_NOWHERE, "'%s' is not the name of a region", keys->region);
        return kp_cure(diag, "set AWS_REGION to a name such as eu-west-1");
    }
    if (!read_credential(arena, "AWS_ACCESS_KEY_ID", &keys->id, diag) ||
        !read_credential(arena, "AWS_SECRET_ACCESS_KEY", &keys->secret, diag) ||
        !read_credential(arena, "AWS_SESSION_TOKEN", &keys->session_token, diag))
        return false;
    if (!keys->id == !keys->secret)
        return true;
    kp_fail(diag, KP_NOWHERE, "only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set");
    return kp_cure(diag, "set both, or neither for a public bucket");
}

static bool locate_bucket(kp_arena *arena, const char *bucket, kp_remote_server *server,
                          kp_diag *diag)
{
    const char *name =
        variable(arena, "AWS_ENDPOINT_URL_S3") ? "AWS_ENDPOINT_URL_S3" : "AWS_ENDPOINT_URL";
    const char *endpoint = variable(arena, name);
    if (endpoint) {
        endpoint = kp_arena_format(arena, "%s%s%s", endpoint,
                                   kp_ends_with_folded(endpoint, "/") ? "" : "/", bucket);
    } else {
        const char *region = server->keys.region;
        const char *host = kp_arena_format(arena, "s3.%s.amazonaws.com%s", region,
                                           kp_starts_with(region, "cn-") ? ".cn" : "");
        /* Amazon's certificate covers only one more part of a host name. */
        endpoint = bucket[strspn(bucket, "abcdefghijklmnopqrstuvwxyz0123456789-")]
                       ? kp_arena_format(arena, "https://%s/%s", host, bucket)
                       : kp_arena_format(arena, "https://%s.%s", bucket, host);
    }
    const char *problem = parse_base(arena, endpoint, &server->address);
    if (!problem && server->address.user)
        problem = "holds a user's name, which S3 does not take";
    if (!problem)
        return true;
    kp_fail(diag, KP_NOWHERE, "%s %s", name, problem);
    return kp_cure(diag, "write http://HOST:PORT or https://HOST");
}

static bool read_s3(kp_arena *arena, const char *text, kp_remote_server *server, kp_diag *diag)
{
    if (strchr(text, '@'))
        return refuse_address("has '@' in it; S3 takes its keys from the AWS_ variables", diag);
    const char *path = text + strcspn(text, "/");
    const char *bucket = kp_arena_slice(arena, text, (size_t)(path - text));
    if (!kp_is_made_of(bucket, "-._") || !kp_is_alphanumeric(*bucket))
        return refuse_address("has no valid bucket name", diag);
    const char *problem = clean_path(arena, &path, "");
    if (problem)
        return refuse_address(problem, diag);
    if (!read_s3_keys(arena, &server->keys, diag) || !locate_bucket(arena, bucket, server, diag))
        return false;
    server->address.path = kp_arena_format(arena, "%s%s", server->address.path, path);
    const char *authorities = variable(arena, "AWS_CA_BUNDLE");
    if (authorities)
        server->authorities = authorities;
    return true;
}

static bool read_http(kp_arena *arena, const char *text, kp_remote_server *server, kp_diag *diag)
{
    const char *problem = parse_base(arena, text, &server->address);
    return problem ? refuse_address(problem, diag)
                   : read_credential(arena, "KEAPACK_REMOTE_TOKEN", &server->token, diag);
}

bool kp_read_remote_settings(kp_arena *arena, const kp_remote_settings **settings, kp_diag *diag)
{
    *settings = NULL;
    const char *text = variable(arena, KP_REMOTE_VARIABLE);
    if (!text)
        return true;
    const char *read_only = variable(arena, "KEAPACK_REMOTE_READ_ONLY");
    if (read_only && !kp_equal(read_only, "0") && !kp_equal(read_only, "1")) {
        kp_fail(diag, KP_NOWHERE, "KEAPACK_REMOTE_READ_ONLY is '%s'", read_only);
        return kp_cure(diag, "set it to 1 or 0");
    }

    kp_remote_server *server = kp_arena_alloc(arena, 1, sizeof *server);
    server->authorities = either(arena, "CURL_CA_BUNDLE", "SSL_CERT_FILE");
    server->is_s3 = kp_compare_folded(text, "s3://", 5) == 0;
    if (server->is_s3 ? !read_s3(arena, text + 5, server, diag)
                      : !read_http(arena, text, server, diag))
        return false;

    kp_remote_settings read = {
        .address = server->is_s3 ? text : kp_format_address(arena, &server->address),
        .is_read_only = kp_equal_or_null(read_only, "1"),
        .server = server,
    };
    *settings = kp_arena_copy(arena, &read, 1, sizeof read);
    return true;
}
