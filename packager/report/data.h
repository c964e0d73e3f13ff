/* The JSON that the page's script reads, written as it is found. The scripts describe it. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"
#include "base/table.h"

/* A zeroed one is empty. Commas are put in where they belong. */
typedef struct kp_data {
    kp_buffer json;
    kp_pool words; /* strings that repeat, and so are given by number */
} kp_data;

/* `bracket` is '[' or '{'. `key` is NULL within a list. */
void kp_data_open(kp_data *data, const char *key, char bracket);
void kp_data_close(kp_data *data, char bracket);
void kp_data_key(kp_data *data, const char *key);

void kp_data_number(kp_data *data, uint64_t number);
void kp_data_text(kp_data *data, const char *text);

/* These write -1 for KP_NONE, NULL and nowhere. */
void kp_data_index(kp_data *data, uint32_t index);
void kp_data_word(kp_data *data, const char *text);
void kp_data_place(kp_data *data, kp_place place);

void kp_free_data(kp_data *data);
