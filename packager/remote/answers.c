#include "packager/remote/answers.h"

#include "base/text.h"

static bool has_code(const kp_http_answer *answer, const char *code)
{
    return kp_equal(answer->code.text, code);
}

static const char *cure_for(const kp_remote_server *server, const kp_http_answer *answer)
{
    bool is_refusal = answer->status == 401 || answer->status == 403;
    if (answer->status == 507)
        return "free some space on the server";
    if (answer->status >= 500 || answer->status == 429)
        return "see the server's log";
    if (has_code(answer, "RequestTimeTooSkewed"))
        return "set this machine's clock";
    if (!server->is_s3)
        return is_refusal ? "check KEAPACK_REMOTE_TOKEN, or the password in .netrc or the address"
                          : "check the address in " KP_REMOTE_VARIABLE;
    if (is_refusal || has_code(answer, "ExpiredToken") || has_code(answer, "InvalidToken"))
        return "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN";
    return "check the bucket's name, AWS_REGION and AWS_ENDPOINT_URL";
}

static void note_status(kp_health *health, kp_trouble trouble, const char *cure, const char *what,
                        const kp_http_answer *answer)
{
    kp_note_trouble(health, trouble, cure, "answered a %s with status %ld%s%s", what,
                    answer->status, *answer->code.text ? ", " : "", answer->code.text);
}

/* One failure may be chance, so `worst` applies only after many. */
static kp_trouble count_failure(kp_health *health, kp_trouble worst)
{
    return kp_note_failure(health) ? worst : KP_WORTH_A_WARNING;
}

static void note_no_answer(const kp_http_answer *answer, kp_trouble worst, kp_health *health)
{
    if (answer->outcome == KP_HTTP_UNUSABLE)
        kp_note_trouble(health, worst, answer->cure, "cannot be reached: %s", answer->problem);
    else if (answer->outcome == KP_HTTP_BROKEN)
        kp_note_trouble(health, count_failure(health, worst), answer->cure,
                        "broke off an answer: %s", answer->problem);
}

kp_read_verdict kp_judge_read(const kp_remote_server *server, const kp_http_answer *answer,
                              kp_health *health)
{
    if (answer->outcome == KP_HTTP_TOO_LONG)
        return KP_READ_DAMAGED;
    if (answer->outcome != KP_HTTP_ANSWERED) {
        note_no_answer(answer, KP_GIVEN_UP, health);
        return KP_READ_NOTHING;
    }
    long status = answer->status;
    if (status == 200)
        return KP_READ_WHOLE;
    if ((status == 404 && !has_code(answer, "NoSuchBucket")) || status == 410)
        return KP_READ_NOTHING;
    if (server->is_s3 && status == 403 && has_code(answer, "AccessDenied"))
        return KP_READ_DENIED;
    /* A web server answers 403 for one file that it cannot read. */
    bool may_be_chance = status >= 500 || status == 429 || (status == 403 && !server->is_s3);
    note_status(health, may_be_chance ? count_failure(health, KP_GIVEN_UP) : KP_GIVEN_UP,
                cure_for(server, answer), "read", answer);
    return KP_READ_NOTHING;
}

bool kp_judge_write(const kp_remote_server *server, const kp_http_answer *answer, uint64_t size,
                    kp_health *health)
{
    long status = answer->status;
    if (answer->outcome != KP_HTTP_ANSWERED) {
        note_no_answer(answer, KP_NOT_WRITABLE, health);
    } else if (status >= 200 && status < 300) {
        return true;
    } else if (status == 413 || has_code(answer, "EntityTooLarge")) {
        kp_size_text shown = kp_format_size(size);
        kp_note_trouble(health, KP_WORTH_A_WARNING,
                        "raise the server's limit, which in nginx is client_max_body_size",
                        "refused an object of %s as too large", shown.text);
    } else if (status == 401 || status == 403 || status == 405) {
        note_status(health, KP_NOT_WRITABLE,
                    "give credentials that may write, or set KEAPACK_REMOTE_READ_ONLY=1", "write",
                    answer);
    } else {
        /* Two machines that write one name at once may get 409. */
        bool may_be_chance = (status >= 500 && status != 507) || status == 429 || status == 409;
        note_status(health,
                    may_be_chance ? count_failure(health, KP_NOT_WRITABLE) : KP_NOT_WRITABLE,
                    cure_for(server, answer), "write", answer);
    }
    return false;
}
