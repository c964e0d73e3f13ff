/* Checks that libsndfile leaves out: it decodes what is left of a damaged file without a word. */
#pragma once

#include <stddef.h>

/* Each returns what is wrong with the file, or NULL. */
const char *kp_wav_fault(const unsigned char *bytes, size_t size);
const char *kp_ogg_fault(const unsigned char *bytes, size_t size);
