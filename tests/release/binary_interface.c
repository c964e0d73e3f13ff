/* What a compiled game depends on. It only has to compile. */
#include "kea.h"

#define VALUE(name, value) _Static_assert(name == value, #name)
#define SIZE(type, size) _Static_assert(sizeof(type) == size, #type)
#define FIELD(type, name, offset, size)                                                            \
    _Static_assert(offsetof(type, name) == offset && sizeof((type *)0)->name == size, #name)
#define SIGNATURE(name, result, ...)                                                               \
    _Static_assert(_Generic(name, result(*)(__VA_ARGS__) : 1, default : 0), #name)

SIGNATURE(kea_type_name, const char *, uint32_t);
SIGNATURE(kea_name_guid, uint64_t, const char *);
SIGNATURE(kea_key_guid, uint64_t, const char *);
SIGNATURE(kea_pair_guid, uint64_t, const char *, const char *);
SIGNATURE(kea_guid, uint64_t, const AssetID *);
SIGNATURE(kea_weak_guid, uint64_t, const WeakAssetID *);
SIGNATURE(kea_status_text, const char *, kea_status);
SIGNATURE(kea_open, kea_status, const char *, const kea_options *, kea_pack **);
SIGNATURE(kea_open_memory, kea_status, const void *, size_t, const kea_options *, kea_pack **);
SIGNATURE(kea_open_io, kea_status, const kea_io *, const kea_options *, kea_pack **);
SIGNATURE(kea_mount, kea_status, kea_pack *, const char *);
SIGNATURE(kea_mount_memory, kea_status, kea_pack *, const void *, size_t);
SIGNATURE(kea_mount_io, kea_status, kea_pack *, const kea_io *);
SIGNATURE(kea_close, void, kea_pack *);
SIGNATURE(kea_get_pack_info, void, const kea_pack *, kea_pack_info *);
SIGNATURE(kea_get, kea_status, const kea_pack *, const AssetID *, kea_asset *);
SIGNATURE(kea_probe, kea_status, const kea_pack *, const WeakAssetID *, kea_asset *);
SIGNATURE(kea_find_name, kea_status, const kea_pack *, const char *, kea_asset *);
SIGNATURE(kea_find_guid, kea_status, const kea_pack *, uint64_t, kea_asset *);
SIGNATURE(kea_asset_count, size_t, const kea_pack *);
SIGNATURE(kea_asset_at, kea_status, const kea_pack *, size_t, kea_asset *);
SIGNATURE(kea_read, kea_status, const kea_pack *, const kea_asset *, uint64_t, void *, size_t);
SIGNATURE(kea_view, kea_status, const kea_pack *, const kea_asset *, const void **);
SIGNATURE(kea_get_image_info, kea_status, const kea_pack *, const kea_asset *, kea_image_info *);
SIGNATURE(kea_get_atlas_info, kea_status, const kea_pack *, const kea_asset *, kea_atlas_info *);
SIGNATURE(kea_get_sheet_info, kea_status, const kea_pack *, const kea_asset *, kea_sheet_info *);
SIGNATURE(kea_get_sound_info, kea_status, const kea_pack *, const kea_asset *, kea_sound_info *);
SIGNATURE(kea_tags_add, kea_status, kea_tags *, const TagID *);
SIGNATURE(kea_tags_add_value, kea_status, kea_tags *, const TagKeyID *, const char *);
SIGNATURE(kea_tags_add_weak, kea_status, kea_tags *, const char *, const char *);
SIGNATURE(kea_best_match, kea_status, const kea_pack *, const kea_tags *, kea_asset *, size_t,
          size_t *);
SIGNATURE(kea_assets_of_type, kea_status, const kea_pack *, const AssetTypeID *, kea_asset *,
          size_t, size_t *);
SIGNATURE(kea_asset_pieces, kea_status, const kea_pack *, const kea_asset *, uint64_t *, size_t,
          size_t *);
SIGNATURE(kea_load_order, kea_status, const kea_pack *, const kea_asset *, kea_asset *, size_t,
          size_t *);
SIGNATURE(kea_asset_needs, kea_status, const kea_pack *, const kea_asset *, uint64_t *, size_t,
          size_t *);
SIGNATURE(kea_asset_weak, kea_status, const kea_pack *, const kea_asset *, uint64_t *, size_t,
          size_t *);
SIGNATURE(kea_refresh, kea_status, kea_pack *, size_t *);
SIGNATURE(kea_changes, kea_status, const kea_pack *, uint64_t *, size_t, size_t *);
SIGNATURE(kea_holes, kea_status, const kea_pack *, uint64_t *, size_t, size_t *);
SIGNATURE(kea_asset_tags, kea_status, const kea_pack *, const kea_asset *, kea_tag *, size_t,
          size_t *);
SIGNATURE(kea_assets_of_set, kea_status, const kea_pack *, const AssetSetID *, kea_asset *, size_t,
          size_t *);
SIGNATURE(kea_prefetch, kea_status, const kea_pack *, const kea_asset *, size_t);
SIGNATURE(kea_tags_within, void, kea_tags *, const AssetSetID *);
SIGNATURE(kea_open_at, kea_status, const char *, uint64_t, const kea_options *, kea_pack **);
SIGNATURE(kea_open_appended, kea_status, const char *, const kea_options *, kea_pack **);
SIGNATURE(kea_mount_at, kea_status, kea_pack *, const char *, uint64_t);
SIGNATURE(kea_find_relative, kea_status, const kea_pack *, const kea_asset *, const char *,
          kea_asset *);
SIGNATURE(kea_list, kea_status, const kea_pack *, const char *, kea_list_entry *, size_t, size_t *);
SIGNATURE(kea_load, kea_status, const kea_pack *, const kea_asset *, void **);
SIGNATURE(kea_free, void, const kea_pack *, void *);
SIGNATURE(kea_stream_open, kea_status, const kea_pack *, const kea_asset *, kea_stream **);
SIGNATURE(kea_stream_close, void, kea_stream *);
SIGNATURE(kea_stream_read, kea_status, kea_stream *, void *, size_t, size_t *);
SIGNATURE(kea_stream_seek, void, kea_stream *, uint64_t);
SIGNATURE(kea_stream_tell, uint64_t, const kea_stream *);
SIGNATURE(kea_stream_size, uint64_t, const kea_stream *);
SIGNATURE(kea_footer_size, size_t, size_t, size_t);
SIGNATURE(kea_write_footer, kea_status, const uint64_t *, size_t, const uint64_t *, size_t, void *,
          size_t);
SIGNATURE(kea_read_footer, kea_status, const void *, size_t, kea_footer *);
SIGNATURE(kea_footer_need, uint64_t, const kea_footer *, size_t);
SIGNATURE(kea_footer_weak, uint64_t, const kea_footer *, size_t);
SIGNATURE(kea_footer_missing, kea_status, const kea_pack *, const kea_footer *, uint64_t *, size_t,
          size_t *);
SIGNATURE(kea_world_open, kea_status, const void *, size_t, kea_world *);
SIGNATURE(kea_world_get_layer, kea_status, const kea_world *, uint32_t, kea_world_layer *);
SIGNATURE(kea_world_find_layer, kea_status, const kea_world *, const char *, kea_world_layer *);
SIGNATURE(kea_world_get_cell, kea_status, const kea_world *, const kea_world_layer *, int32_t,
          int32_t, kea_world_cell *);
SIGNATURE(kea_world_get_chunk, kea_status, const kea_world *, uint32_t, kea_world_chunk *);
SIGNATURE(kea_world_get_tile, kea_status, const kea_world *, uint32_t, kea_world_tile *);
SIGNATURE(kea_world_get_frame, kea_status, const kea_world *, uint32_t, kea_world_frame *);
SIGNATURE(kea_world_animate, kea_status, const kea_world *, uint32_t, uint64_t, uint32_t *);
SIGNATURE(kea_world_get_object, kea_status, const kea_world *, uint32_t, kea_world_object *);
SIGNATURE(kea_world_get_point, kea_status, const kea_world *, uint32_t, kea_world_point *);
SIGNATURE(kea_world_get_property, kea_status, const kea_world *, uint32_t, kea_world_property *);
SIGNATURE(kea_world_find_property, kea_status, const kea_world *, kea_range, const char *,
          kea_world_property *);

VALUE(KEA_TYPE_NONE, 0);
VALUE(KEA_TYPE_BITMAP, 1);
VALUE(KEA_TYPE_SOUND, 2);
VALUE(KEA_TYPE_SPRITESHEET, 3);
VALUE(KEA_TYPE_SPRITE, 4);
VALUE(KEA_TYPE_TILESET, 5);
VALUE(KEA_TYPE_TILE, 6);
VALUE(KEA_TYPE_TEXT, 7);
VALUE(KEA_TYPE_BINARY, 8);
VALUE(KEA_TYPE_SSWM, 9);
VALUE(KEA_OK, 0);
VALUE(KEA_NOT_FOUND, 1);
VALUE(KEA_BAD_ARGUMENT, 2);
VALUE(KEA_IO_ERROR, 3);
VALUE(KEA_OUT_OF_MEMORY, 4);
VALUE(KEA_NOT_A_PACK, 5);
VALUE(KEA_DAMAGED, 6);
VALUE(KEA_TOO_NEW, 7);
VALUE(KEA_NEEDS_ZLIB, 8);
VALUE(KEA_NEEDS_ZSTD, 9);
VALUE(KEA_WRONG_TYPE, 10);
VALUE(KEA_NO_VIEW, 11);
VALUE(KEA_TOO_MANY_TAGS, 12);
VALUE(KEA_WRONG_BASE, 13);
VALUE(KEA_NEEDS_BASE, 14);
VALUE(KEA_MISSING_VOLUME, 15);
VALUE(KEA_IN_ATLAS, 16);
VALUE(KEA_PACK_WHOLE, 0);
VALUE(KEA_PACK_ADDON, 1);
VALUE(KEA_PACK_PATCH, 2);
VALUE(KEA_PACK_PART, 3);
VALUE(KEA_PACK_VOLUME, 4);
VALUE(KEA_LOOKUP_GET, 1);
VALUE(KEA_LOOKUP_PROBE, 2);
VALUE(KEA_LOOKUP_NAME, 3);
VALUE(KEA_LOOKUP_GUID, 4);
VALUE(KEA_LOOKUP_TAGS, 5);
VALUE(KEA_LOOKUP_TYPE, 6);
VALUE(KEA_SOUND_STOPS, 0);
VALUE(KEA_SOUND_LOOPS, 1);
VALUE(KEA_SOUND_GOES_ON, 2);
VALUE(KEA_MOST_TAGS, 32);
VALUE(KEA_WORLD_NONE, 4294967295);
VALUE(KEA_ORTHOGONAL, 0);
VALUE(KEA_ISOMETRIC, 1);
VALUE(KEA_STAGGERED, 2);
VALUE(KEA_HEXAGONAL, 3);
VALUE(KEA_RIGHT_DOWN, 0);
VALUE(KEA_RIGHT_UP, 1);
VALUE(KEA_LEFT_DOWN, 2);
VALUE(KEA_LEFT_UP, 3);
VALUE(KEA_TILE_LAYER, 0);
VALUE(KEA_OBJECT_LAYER, 1);
VALUE(KEA_IMAGE_LAYER, 2);
VALUE(KEA_GROUP_LAYER, 3);
VALUE(KEA_TURN_120, 1);
VALUE(KEA_FLIP_DIAGONAL, 2);
VALUE(KEA_FLIP_VERTICAL, 4);
VALUE(KEA_FLIP_HORIZONTAL, 8);
VALUE(KEA_SHAPE_RECTANGLE, 0);
VALUE(KEA_SHAPE_ELLIPSE, 1);
VALUE(KEA_SHAPE_POINT, 2);
VALUE(KEA_SHAPE_POLYGON, 3);
VALUE(KEA_SHAPE_POLYLINE, 4);
VALUE(KEA_SHAPE_TEXT, 5);
VALUE(KEA_SHAPE_TILE, 6);
VALUE(KEA_SHAPE_CAPSULE, 7);
VALUE(KEA_TEXT_BOLD, 1);
VALUE(KEA_TEXT_ITALIC, 2);
VALUE(KEA_TEXT_UNDERLINE, 4);
VALUE(KEA_TEXT_STRIKEOUT, 8);
VALUE(KEA_TEXT_WRAP, 16);
VALUE(KEA_TEXT_KERNING, 32);
VALUE(KEA_ALIGN_START, 0);
VALUE(KEA_ALIGN_CENTER, 1);
VALUE(KEA_ALIGN_END, 2);
VALUE(KEA_ALIGN_JUSTIFY, 3);
VALUE(KEA_PROPERTY_STRING, 0);
VALUE(KEA_PROPERTY_INT, 1);
VALUE(KEA_PROPERTY_FLOAT, 2);
VALUE(KEA_PROPERTY_BOOL, 3);
VALUE(KEA_PROPERTY_COLOR, 4);
VALUE(KEA_PROPERTY_FILE, 5);
VALUE(KEA_PROPERTY_OBJECT, 6);
VALUE(KEA_PROPERTY_CLASS, 7);
VALUE(KEA_PROPERTY_LIST, 8);

#if UINTPTR_MAX == UINT64_MAX
SIZE(kea_status, 4);
SIZE(kea_pack_kind, 4);
SIZE(kea_lookup_kind, 4);
SIZE(kea_sound_end, 4);

SIZE(kea_lookup, 24);
FIELD(kea_lookup, guid, 0, 8);
FIELD(kea_lookup, name, 8, 8);
FIELD(kea_lookup, kind, 16, 4);
FIELD(kea_lookup, status, 20, 4);

SIZE(kea_options, 40);
FIELD(kea_options, size, 0, 8);
FIELD(kea_options, context, 8, 8);
FIELD(kea_options, allocate, 16, 8);
FIELD(kea_options, release, 24, 8);
FIELD(kea_options, on_lookup, 32, 8);

SIZE(kea_io, 64);
FIELD(kea_io, size, 0, 8);
FIELD(kea_io, context, 8, 8);
FIELD(kea_io, read, 16, 8);
FIELD(kea_io, close, 24, 8);

SIZE(kea_pack_info, 120);
FIELD(kea_pack_info, size, 0, 8);
FIELD(kea_pack_info, kesa_version, 8, 8);
FIELD(kea_pack_info, ket_version, 16, 8);
FIELD(kea_pack_info, fingerprint, 24, 16);
FIELD(kea_pack_info, format_version, 40, 4);
FIELD(kea_pack_info, asset_count, 44, 4);
FIELD(kea_pack_info, block_size, 48, 4);
FIELD(kea_pack_info, has_names, 52, 4);
FIELD(kea_pack_info, file_count, 56, 4);
FIELD(kea_pack_info, missing_volumes, 60, 4);

SIZE(kea_asset, 64);
FIELD(kea_asset, guid, 0, 8);
FIELD(kea_asset, size, 8, 8);
FIELD(kea_asset, stored_size, 16, 8);
FIELD(kea_asset, name, 24, 8);
FIELD(kea_asset, type, 32, 4);
FIELD(kea_asset, index, 36, 4);
FIELD(kea_asset, file, 40, 4);
FIELD(kea_asset, record, 44, 4);

SIZE(kea_image_info, 56);
FIELD(kea_image_info, width, 0, 4);
FIELD(kea_image_info, height, 4, 4);
FIELD(kea_image_info, align_x, 8, 4);
FIELD(kea_image_info, align_y, 12, 4);
FIELD(kea_image_info, premultiplied, 16, 4);
FIELD(kea_image_info, duration, 20, 4);

SIZE(kea_atlas_info, 72);
FIELD(kea_atlas_info, page, 0, 8);
FIELD(kea_atlas_info, x, 8, 4);
FIELD(kea_atlas_info, y, 12, 4);
FIELD(kea_atlas_info, width, 16, 4);
FIELD(kea_atlas_info, height, 20, 4);
FIELD(kea_atlas_info, offset_x, 24, 4);
FIELD(kea_atlas_info, offset_y, 28, 4);
FIELD(kea_atlas_info, page_width, 32, 4);
FIELD(kea_atlas_info, page_height, 36, 4);

SIZE(kea_sheet_info, 48);
FIELD(kea_sheet_info, piece_count, 0, 4);
FIELD(kea_sheet_info, cell_width, 4, 4);
FIELD(kea_sheet_info, cell_height, 8, 4);
FIELD(kea_sheet_info, columns, 12, 4);

SIZE(kea_sound_info, 72);
FIELD(kea_sound_info, frame_count, 0, 8);
FIELD(kea_sound_info, first_frame, 8, 8);
FIELD(kea_sound_info, next, 16, 8);
FIELD(kea_sound_info, rate, 24, 4);
FIELD(kea_sound_info, channels, 28, 4);
FIELD(kea_sound_info, end, 32, 4);
FIELD(kea_sound_info, loop_start, 40, 8);
FIELD(kea_sound_info, loop_end, 48, 8);

SIZE(kea_tags, 296);
FIELD(kea_tags, type, 0, 4);
FIELD(kea_tags, count, 4, 4);
FIELD(kea_tags, pairs, 8, 256);
FIELD(kea_tags, set, 264, 8);

FIELD(kea_stream, next, 0, 8);
FIELD(kea_stream, end, 8, 8);
FIELD(kea_stream, read, 16, 8);

VALUE(KEA_NO_NAMES, 17);
SIZE(kea_list_entry, 96);
FIELD(kea_list_entry, name, 0, 8);
FIELD(kea_list_entry, asset, 8, 64);
FIELD(kea_list_entry, is_folder, 72, 4);

SIZE(kea_tag, 48);
FIELD(kea_tag, key, 0, 8);
FIELD(kea_tag, value, 8, 8);
FIELD(kea_tag, key_guid, 16, 8);
FIELD(kea_tag, pair_guid, 24, 8);

SIZE(kea_footer, 64);
FIELD(kea_footer, content_size, 0, 8);
FIELD(kea_footer, need_count, 8, 8);
FIELD(kea_footer, weak_count, 16, 8);
FIELD(kea_footer, guids, 24, 8);

SIZE(kea_range, 8);
FIELD(kea_range, first, 0, 4);
FIELD(kea_range, count, 4, 4);

SIZE(kea_world, 128);
FIELD(kea_world, bytes, 0, 8);
FIELD(kea_world, size, 8, 8);
FIELD(kea_world, width, 16, 4);
FIELD(kea_world, height, 20, 4);
FIELD(kea_world, tile_width, 24, 4);
FIELD(kea_world, tile_height, 28, 4);
FIELD(kea_world, orientation, 32, 4);
FIELD(kea_world, render_order, 36, 4);
FIELD(kea_world, infinite, 40, 4);
FIELD(kea_world, stagger_x, 44, 4);
FIELD(kea_world, stagger_even, 48, 4);
FIELD(kea_world, hex_side, 52, 4);
FIELD(kea_world, background, 56, 4);
FIELD(kea_world, parallax_origin_x, 60, 4);
FIELD(kea_world, parallax_origin_y, 64, 4);
FIELD(kea_world, class_name, 72, 8);
FIELD(kea_world, properties, 80, 8);
FIELD(kea_world, layer_count, 88, 4);
FIELD(kea_world, tile_count, 92, 4);

SIZE(kea_world_layer, 144);
FIELD(kea_world_layer, name, 0, 8);
FIELD(kea_world_layer, class_name, 8, 8);
FIELD(kea_world_layer, kind, 16, 4);
FIELD(kea_world_layer, id, 20, 4);
FIELD(kea_world_layer, parent, 24, 4);
FIELD(kea_world_layer, visible, 28, 4);
FIELD(kea_world_layer, opacity, 32, 4);
FIELD(kea_world_layer, offset_x, 36, 4);
FIELD(kea_world_layer, offset_y, 40, 4);
FIELD(kea_world_layer, parallax_x, 44, 4);
FIELD(kea_world_layer, parallax_y, 48, 4);
FIELD(kea_world_layer, tint, 52, 4);
FIELD(kea_world_layer, properties, 56, 8);
FIELD(kea_world_layer, x, 64, 4);
FIELD(kea_world_layer, y, 68, 4);
FIELD(kea_world_layer, width, 72, 4);
FIELD(kea_world_layer, height, 76, 4);
FIELD(kea_world_layer, chunks, 80, 8);
FIELD(kea_world_layer, objects, 88, 8);
FIELD(kea_world_layer, top_down, 96, 4);
FIELD(kea_world_layer, image, 100, 4);
FIELD(kea_world_layer, repeat_x, 104, 4);
FIELD(kea_world_layer, repeat_y, 108, 4);

SIZE(kea_world_cell, 8);
FIELD(kea_world_cell, tile, 0, 4);
FIELD(kea_world_cell, flips, 4, 4);

SIZE(kea_world_chunk, 12);
FIELD(kea_world_chunk, x, 0, 4);
FIELD(kea_world_chunk, y, 4, 4);
FIELD(kea_world_chunk, side, 8, 4);

SIZE(kea_world_tile, 104);
FIELD(kea_world_tile, guid, 0, 8);
FIELD(kea_world_tile, class_name, 8, 8);
FIELD(kea_world_tile, width, 16, 4);
FIELD(kea_world_tile, height, 20, 4);
FIELD(kea_world_tile, offset_x, 24, 4);
FIELD(kea_world_tile, offset_y, 28, 4);
FIELD(kea_world_tile, fits_grid, 32, 4);
FIELD(kea_world_tile, keeps_aspect, 36, 4);
FIELD(kea_world_tile, properties, 40, 8);
FIELD(kea_world_tile, tileset_properties, 48, 8);
FIELD(kea_world_tile, shapes, 56, 8);
FIELD(kea_world_tile, frames, 64, 8);

SIZE(kea_world_frame, 8);
FIELD(kea_world_frame, tile, 0, 4);
FIELD(kea_world_frame, duration, 4, 4);

SIZE(kea_world_object, 152);
FIELD(kea_world_object, name, 0, 8);
FIELD(kea_world_object, class_name, 8, 8);
FIELD(kea_world_object, shape, 16, 4);
FIELD(kea_world_object, id, 20, 4);
FIELD(kea_world_object, visible, 24, 4);
FIELD(kea_world_object, x, 28, 4);
FIELD(kea_world_object, y, 32, 4);
FIELD(kea_world_object, width, 36, 4);
FIELD(kea_world_object, height, 40, 4);
FIELD(kea_world_object, rotation, 44, 4);
FIELD(kea_world_object, anchor_x, 48, 4);
FIELD(kea_world_object, anchor_y, 52, 4);
FIELD(kea_world_object, cell, 56, 8);
FIELD(kea_world_object, points, 64, 8);
FIELD(kea_world_object, properties, 72, 8);
FIELD(kea_world_object, text, 80, 8);
FIELD(kea_world_object, font, 88, 8);
FIELD(kea_world_object, font_size, 96, 4);
FIELD(kea_world_object, text_color, 100, 4);
FIELD(kea_world_object, text_style, 104, 4);
FIELD(kea_world_object, text_align_x, 108, 4);
FIELD(kea_world_object, text_align_y, 112, 4);

SIZE(kea_world_point, 8);
FIELD(kea_world_point, x, 0, 4);
FIELD(kea_world_point, y, 4, 4);

SIZE(kea_world_property, 96);
FIELD(kea_world_property, name, 0, 8);
FIELD(kea_world_property, custom_type, 8, 8);
FIELD(kea_world_property, type, 16, 4);
FIELD(kea_world_property, text, 24, 8);
FIELD(kea_world_property, integer, 32, 8);
FIELD(kea_world_property, number, 40, 8);
FIELD(kea_world_property, guid, 48, 8);
FIELD(kea_world_property, members, 56, 8);
#endif
