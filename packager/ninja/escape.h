/* All quoting for Ninja and its commands. Users' text reaches a command only through here. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

/* Fail, naming the text, where Ninja has no way to write it. */
bool kp_check_ninja_word(const char *word, kp_place place, kp_diag *diag);
bool kp_check_ninja_path(const char *path, kp_place place, kp_diag *diag);

/* These append a blank and then text that has passed its check: a path in a build statement, and
 * plain text or words of a command in a variable's value. */
void kp_append_ninja_path(kp_buffer *out, const char *path);
void kp_append_ninja_text(kp_buffer *out, const char *text);
void kp_append_ninja_word(kp_buffer *out, const char *word);
void kp_append_ninja_words(kp_buffer *out, const kp_strings *words);

/* What a response file starts with, and a word in it. The compiler reads it, so the quoting is the
 * compiler's and not the system's. */
const char *kp_response_file_start(bool for_cl);
void kp_append_listed_word(kp_buffer *out, const char *word, bool for_cl);
