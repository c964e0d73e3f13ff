#include "packager/remote/address.h"

#include "base/text.h"

static int hex_value(char c)
{
    if (kp_is_digit(c))
        return c - '0';
    return kp_lower(c) >= 'a' && kp_lower(c) <= 'f' ? kp_lower(c) - 'a' + 10 : -1;
}

static const char *unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in == '%' && hex_value(in[1]) >= 0 && hex_value(in[2]) >= 0) {
            *out++ = (char)(hex_value(in[1]) * 16 + hex_value(in[2]));
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return text;
}

bool kp_is_made_of(const char *text, const char *others)
{
    for (const char *c = text; *c; c++)
        if (!kp_is_alphanumeric(*c) && !strchr(others, *c))
            return false;
    return *text != '\0';
}

static const char *parse_host(kp_arena *arena, char *host, kp_address *address)
{
    for (char *c = host; *c; c++)
        *c = kp_lower(*c);
    size_t length = *host == '[' ? strspn(host + 1, "0123456789abcdef:.") + 2 : strcspn(host, ":");
    if (*host == '[' && host[length - 1] != ']')
        return "has no valid host name";
    const char *name = kp_arena_slice(arena, host, length);
    if (*host != '[' && !kp_is_made_of(name, "-._"))
        return "has no valid host name";

    unsigned long usual = address->is_secure ? 443 : 80, port = usual;
    if (host[length] != '\0') {
        const char *digits = host + length + 1;
        port = strtoul(digits, NULL, 10);
        if (host[length] != ':' || digits[strspn(digits, "0123456789")] || !port || port > 65535)
            return "has a port that is not a number from 1 to 65535";
    }
    address->name = *name == '[' ? kp_arena_slice(arena, name + 1, length - 2) : name;
    address->host = port == usual ? name : kp_arena_format(arena, "%s:%lu", name, port);
    return NULL;
}

const char *kp_parse_address(kp_arena *arena, const char *text, kp_address *address)
{
    *address = (kp_address){.is_secure = kp_compare_folded(text, "https://", 8) == 0};
    if (!address->is_secure && kp_compare_folded(text, "http://", 7) != 0)
        return "is not an address of a known kind";
    text += address->is_secure ? 8 : 7;
    size_t length = strcspn(text, "/");
    address->path = kp_arena_string(arena, text + length);

    char *host = kp_arena_slice(arena, text, length);
    char *at = strrchr(host, '@');
    if (at) {
        *at = '\0';
        char *colon = strchr(host, ':');
        if (colon)
            *colon = '\0';
        address->password = colon ? unescape(colon + 1) : "";
        address->user = unescape(host);
        host = at + 1;
    }
    return parse_host(arena, host, address);
}

const char *kp_format_address(kp_arena *arena, const kp_address *address)
{
    return kp_arena_format(arena, "%s://%s%s", address->is_secure ? "https" : "http", address->host,
                           address->path);
}

const char *kp_escape_path(kp_arena *arena, const char *path, const char *kept)
{
    kp_buffer out = {0};
    for (const char *c = path; *c; c++) {
        if (kp_is_alphanumeric(*c) || strchr("-._~/", *c) || strchr(kept, *c))
            kp_append_char(&out, *c);
        else
            kp_append_format(&out, "%%%02X", (unsigned char)*c);
    }
    const char *escaped = kp_arena_string(arena, kp_buffer_text(&out));
    kp_buffer_free(&out);
    return escaped;
}
