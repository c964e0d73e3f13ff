/* The fields of an asset's record, kept as text in one spelling, and the rule that they amount to.
 */
#pragma once

#include "packager/project/project.h"

/* In the order in which they are written. From KP_FIELD_TAG on, a record may have several. */
typedef enum kp_field_kind {
    KP_FIELD_TYPE,
    KP_FIELD_CUT,
    KP_FIELD_MARGIN,
    KP_FIELD_SPACING,
    KP_FIELD_CROP,
    KP_FIELD_FRAMES,
    KP_FIELD_ANIMATIONS,
    KP_FIELD_PIVOT,
    KP_FIELD_ALIGN,
    KP_FIELD_PREMULTIPLY,
    KP_FIELD_COLOR_KEY,
    KP_FIELD_RANGE,
    KP_FIELD_LOOP,
    KP_FIELD_LOOP_POINTS,
    KP_FIELD_NEXT,
    KP_FIELD_IDS,
    KP_FIELD_SCAN,
    KP_FIELD_TAG,
    KP_FIELD_NEEDS,
    KP_FIELD_NEEDS_ALL,
    KP_FIELD_WEAK,
    KP_FIELD_KINDS
} kp_field_kind;

#define KP_TAG_FIELD "tag:"
#define KP_OWN_FRAMES "true" /* as the value of `frames`: the image's own JSON file */

typedef struct kp_field {
    kp_field_kind kind;
    const char *key;   /* a tag's, and otherwise "" */
    const char *value; /* "" in a tag takes the key away from the asset */
} kp_field;
typedef KP_ARRAY(kp_field) kp_fields;

const char *kp_field_name(kp_field_kind kind);

/* The kp_recipe_field that it stands for, or 0. */
unsigned kp_field_gives(kp_field_kind kind);

/* `name` is such as "cut" or "tag:lang". A NULL `value` stays NULL, and stands for any. */
bool kp_parse_field(kp_field *field, const char *name, const char *value, kp_place place,
                    kp_arena *arena, kp_diag *diag);

bool kp_field_names_asset(const kp_field *field);

/* Whether it is an `align` in pixels, which an edit takes but a record cannot hold. */
bool kp_is_in_pixels(const kp_field *field);

/* Sorts them and drops repeats. Fails if two contradict each other. */
bool kp_settle_fields(kp_fields *fields, kp_place place, kp_diag *diag);

/* Drops those of the same kind, key and value, ignoring ASCII case. Returns how many. */
size_t kp_drop_fields(kp_fields *fields, kp_field like);

/* The rule for one asset, from settled fields. It borrows their text. */
kp_rule kp_rule_of(const char *name, const kp_fields *fields, kp_place place, kp_arena *arena);
