#include "packager/action/results.h"

#include "base/text.h"
#include "packager/action/facts.h"
#include "packager/action/state.h"
#include "packager/formats/bytes.h"

/* Most actions ask nothing, and their notes do without the size. */
enum { MAY_BE_RECALLED = 1, HAS_ANSWERS = 2, SIZE_BYTES = 4 };

kp_digest kp_action_key(const kp_batch *batch, const kp_action *action, kp_digest content)
{
    kp_digest fields[] = {action->tools,
                          action->settings,
                          content,
                          {kp_hash(batch->kind, strlen(batch->kind)),
                           (uint64_t)action->variant << 1 | (batch->in_order != NULL)}};
    return kp_digest_of(fields, sizeof fields);
}

bool kp_recall_input(kp_runner *runner, const kp_batch *batch, const kp_action *action,
                     kp_digest *content)
{
    const kp_source *source = action->source;
    if (!batch->reads_start_only || !source->is_settled || source->product)
        return kp_recall_content(runner, source, content);
    *content =
        (kp_digest){kp_hash_stamp(runner, source->path, source->stamp), runner->checkout.low};
    return true;
}

void kp_note_answer(kp_call *call, kp_question question, kp_digest digest)
{
    kp_append_char(&call->answers, (char)question.kind);
    kp_append(&call->answers, question.about, strlen(question.about) + 1);
    kp_append(&call->answers, question.from, strlen(question.from) + 1);
    kp_append(&call->answers, &digest, sizeof digest);
}

bool kp_next_answer(kp_result *result, kp_answer *answer)
{
    if (result->answers == result->answers_end)
        return false;
    const char *about = result->answers + 1, *from = about + strlen(about) + 1;
    const char *digest = from + strlen(from) + 1;
    answer->question = (kp_question){(uint8_t)result->answers[0], about, from};
    memcpy(&answer->digest, digest, sizeof answer->digest);
    result->answers = digest + sizeof answer->digest;
    return true;
}

void kp_append_result_note(kp_buffer *out, const kp_call *call, bool may_be_recalled)
{
    bool has_answers = call->answers.size > 0;
    kp_append_char(out, (char)(may_be_recalled * MAY_BE_RECALLED | has_answers * HAS_ANSWERS));
    if (has_answers) {
        kp_append32(out, call->answers.size);
        kp_append(out, call->answers.data, call->answers.size);
    }
    kp_append(out, kp_buffer_text(&call->note), call->note.size);
}

static kp_result read_note(kp_cached cached)
{
    bool has_answers = cached.note[0] & HAS_ANSWERS;
    const unsigned char *answers = cached.note + 1 + (has_answers ? SIZE_BYTES : 0);
    const unsigned char *note = answers + (has_answers ? kea_load32(cached.note + 1) : 0);
    return (kp_result){.outcome = KP_SUCCEEDED,
                       .note = note,
                       .note_size = cached.note_size - (size_t)(note - cached.note),
                       .blob_size = cached.blob_size,
                       .answers = (const char *)answers,
                       .answers_end = (const char *)note};
}

kp_result kp_result_in(const kp_cache *cache, uint32_t item)
{
    return read_note(kp_cache_at(cache, item));
}

bool kp_is_plain_result(const kp_cache *cache, uint32_t item)
{
    return kp_cache_at(cache, item).note[0] == MAY_BE_RECALLED;
}

uint32_t kp_find_fresh(kp_cache *cache, const kp_batch *batch, size_t number, kp_digest key,
                       const char **changed)
{
    uint32_t item = kp_cache_find(cache, key);
    if (item == KP_NONE)
        return KP_NONE;
    kp_cached cached = kp_cache_at(cache, item);
    if (!(cached.note[0] & MAY_BE_RECALLED))
        return KP_NONE;
    kp_result result = read_note(cached);
    for (kp_answer old; kp_next_answer(&result, &old);) {
        if (!kp_same_digest(batch->answer(batch->context, number, old.question), old.digest)) {
            *changed = old.question.about;
            return KP_NONE;
        }
    }
    return item;
}

kp_result kp_result_of(const kp_results *results, size_t number)
{
    uint32_t item = results->items[number];
    uint32_t remark = kp_table_get(&results->remark_by_number, number);
    kp_result result = item == KP_NONE ? (kp_result){0} : kp_result_in(results->cache, item);
    if (remark != KP_NONE) {
        result.outcome = results->remarks.items[remark].outcome;
        result.messages = &results->remarks.items[remark].messages;
    }
    return result;
}

bool kp_report_result(const kp_result *result, kp_diag *diag)
{
    if (result->messages)
        kp_diag_copy(diag, result->messages);
    return result->outcome == KP_SUCCEEDED;
}

void kp_free_results(kp_results *results)
{
    KP_EACH (remark, &results->remarks)
        kp_diag_free(&remark->messages);
    free(results->remarks.items);
    free(results->items);
    kp_table_free(&results->remark_by_number);
    *results = (kp_results){0};
}

static kp_digest digest_answers(const kp_result *result)
{
    return kp_digest_of(result->answers, (size_t)(result->answers_end - result->answers));
}

kp_result_id kp_identify_result(kp_runner *runner, const kp_batch *batch, const kp_results *results,
                                size_t number)
{
    kp_action action = {0};
    kp_digest content = {0};
    batch->describe(batch->context, number, &action);
    kp_recall_input(runner, batch, &action, &content);
    kp_result result = kp_result_of(results, number);
    return (kp_result_id){kp_action_key(batch, &action, content), digest_answers(&result)};
}

bool kp_read_result_blob(kp_runner *runner, kp_result_id id, kp_buffer *out)
{
    kp_cache *cache = kp_cache_of(runner);
    uint32_t item = kp_cache_find(cache, id.key);
    if (item == KP_NONE)
        return false;
    kp_result result = kp_result_in(cache, item);
    return kp_same_digest(digest_answers(&result), id.answers) && kp_read_blob(cache, item, out);
}

const kp_buffer *kp_source_bytes(kp_call *call, kp_diag *diag)
{
    const kp_source *source = call->action->source;
    if (call->bytes_of != source) {
        kp_truncate(&call->bytes, 0);
        call->bytes_of =
            kp_read_and_learn(call->runner, source, &call->bytes, diag) ? source : NULL;
    }
    return call->bytes_of ? &call->bytes : NULL;
}

bool kp_stream_blob(kp_call *call, const void *bytes, size_t size, kp_diag *diag)
{
    return kp_append_blob(kp_cache_of(call->runner), bytes, size, diag);
}
