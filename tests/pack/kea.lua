-- A reader of uncompressed packs that follows docs/format.md and shares no code with keapack.
-- It asserts what the page promises, except for the digests, which need xxHash.
local kea = {}

local HEADER_SIZE, ABSENT = 640, 0xffffffff
local TYPES = { "bitmap", "sound", "spritesheet", "sprite", "tileset", "tile", "text", "binary",
                "sswm" }
local SECTIONS = {
  { "keys", "I8 I4 I4 I4 I4", "guid first count text reserved" },
  { "values", "I8 I4 I4", "guid key text" },
  { "asset_tags", "I4" },
  { "pairs", "I8 I4 I4", "guid first count" },
  { "indices", "I4" },
  { "types", "I4 I4", "first count" },
  { "assets", "I8 I8 I8 I8 I4 I4 I4 I4 I4 I4 I2 B B I4",
    "guid offset size stored name info footer needs weak first_tag tags type codec check" },
  { "buckets", "I4" }, { "footers", "I8" }, { "holes", "I8" }, { "digests", "c16" },
  { "typed_info" }, { "tag_text" }, { "names" },
}

local crc_table = {}
for byte = 0, 255 do
  local value = byte
  for _ = 1, 8 do value = value >> 1 ~ (value & 1) * 0xedb88320 end
  crc_table[byte] = value
end

local function crc(bytes)
  local value = 0xffffffff
  for at = 1, #bytes do value = value >> 8 ~ crc_table[(value ~ bytes:byte(at)) & 255] end
  return value ~ 0xffffffff
end

local function guid_of(text)
  local hash = 0xcbf29ce484222325
  for character in text:lower():gmatch "." do hash = (hash ~ character:byte()) * 0x100000001b3 end
  return hash
end

local function mix(layout, bytes)
  local state, words = 1, { layout:unpack(bytes) }
  for _, word in ipairs { table.unpack(words, 1, #words - 1) } do
    state = (state ~ word) * 0x9e3779b97f4a7c15
    state = state ~ state >> 32
  end
  return state & 0xffffffff
end

local function slice(bytes, offset, length)
  return bytes:sub(offset + 1, offset + length)
end

local function text_at(bytes, offset)
  return (("z"):unpack(bytes, offset + 1))
end

local function decode(bytes, layout, fields)
  local values, record, place = { ("<" .. layout):unpack(bytes) }, { bytes = bytes }, 1
  if not fields then return values[1] end
  for field in fields:gmatch "%S+" do record[field], place = values[place], place + 1 end
  return record
end

-- Items count from 0, as in the file.
local function decode_all(bytes, layout, fields)
  local size = ("<" .. layout):packsize()
  local items = { count = #bytes // size }
  assert(#bytes % size == 0, "a section holds whole items")
  for index = 0, items.count - 1 do
    items[index] = decode(slice(bytes, index * size, size), layout, fields)
  end
  return items
end

local function run_of(items, first, count)
  return table.move(items, first, first + count - 1, 1, {})
end

local Pack = {}
Pack.__index = Pack

function kea.open(bytes)
  local pack = decode(bytes, "c8 I4 I4 I4 I4 I8 I8 I8 I8 c16 I4 I4 I4 c36 I8",
    "magic check version features flags size data kesa ket fingerprint block_size bucket_bits \z
     index_check reserved stamp")
  assert(pack.magic == "\x89KEA\r\n\x1a\n" and pack.version == 1 and pack.size == #bytes)
  assert(pack.check == crc(slice(bytes, 12, HEADER_SIZE - 12)), "the header's CRC")
  assert(pack.index_check == crc(slice(bytes, HEADER_SIZE, pack.data - HEADER_SIZE)))
  assert(not pack.reserved:find "[^\0]")
  local expected = HEADER_SIZE
  for slot, section in ipairs(SECTIONS) do
    local name, layout, fields = table.unpack(section)
    local offset, length = ("<I8I8"):unpack(bytes, 129 + (slot - 1) * 16)
    assert(offset == (length > 0 and expected or 0), name)
    expected = expected + (length + 63 & ~63)
    local contents = slice(bytes, offset, length)
    pack[name] = layout and decode_all(contents, layout, fields) or contents
  end
  assert(expected == pack.data and pack.buckets.count == (1 << pack.bucket_bits) + 1)
  return setmetatable(pack, Pack)
end

function Pack:find_guid(guid)
  local bucket = guid >> 64 - self.bucket_bits
  for index = self.buckets[bucket], self.buckets[bucket + 1] - 1 do
    local asset = self.assets[index]
    assert(asset.check == mix("<I8I8I8I8I8I8I8I4", asset.bytes), "the check word")
    if asset.guid == guid then return asset end
  end
end

function Pack:find(name)
  return self:find_guid(guid_of(name))
end

function Pack:read(name)
  local asset, blocks, start = assert(self:find(name)), {}, 0
  assert(asset.codec == 0, "only uncompressed assets can be read")
  local payload = self.data + asset.offset
  assert(payload % 16 == 0)
  for block = 0, (asset.size + self.block_size - 1) // self.block_size - 1 do
    local stop, check = ("<I8I4"):unpack(self.bytes, payload + asset.stored + block * 12 + 1)
    blocks[block + 1], start = slice(self.bytes, payload + start, stop - start), stop
    assert(crc(blocks[block + 1]) == check, "a block's CRC")
  end
  return table.concat(blocks)
end

function Pack:name_of(asset)
  return asset and asset.name ~= ABSENT and text_at(self.names, asset.name) or nil
end

-- Sorted names, with GUIDs for what has no name here.
function Pack:labels(guids)
  local labels = {}
  for index, guid in ipairs(guids) do
    assert(index == 1 or math.ult(guids[index - 1], guid), "GUIDs ascend")
    labels[index] = self:name_of(self:find_guid(guid)) or ("%016x"):format(guid)
  end
  table.sort(labels)
  return labels
end

function Pack:labels_in(range)
  local guids = run_of(self.indices, range.first, range.count)
  for place, index in ipairs(guids) do guids[place] = self.assets[index].guid end
  return self:labels(guids)
end

function Pack:tagged(key, value)
  local guid, mask = guid_of(key .. "\0" .. value), self.pairs.count - 1
  local at = (guid ~ guid >> 32) & mask
  while self.pairs[at].count > 0 and self.pairs[at].guid ~= guid do at = at + 1 & mask end
  return self:labels_in(self.pairs[at])
end

function Pack:tags_of(asset)
  local tags = {}
  for _, index in ipairs(run_of(self.asset_tags, asset.first_tag, asset.tags)) do
    local value = self.values[index]
    local key = self.keys[value.key]
    local name, text = text_at(self.tag_text, key.text), text_at(self.tag_text, value.text)
    assert(key.guid == guid_of(name) and index >= key.first and index < key.first + key.count)
    assert(value.guid == guid_of(name .. "\0" .. text))
    tags[name] = tags[name] or {}
    table.insert(tags[name], text)
    table.sort(tags[name])
  end
  return tags
end

local function overwrite(bytes, offset, part)
  return bytes:sub(1, offset) .. part .. bytes:sub(offset + #part + 1)
end

-- The file with `part` at an offset in a section, and both CRCs made to fit.
function Pack:with_bytes(slot, offset, part)
  local bytes = overwrite(self.bytes, ("<I8"):unpack(self.bytes, 129 + slot * 16) + offset, part)
  bytes = overwrite(bytes, 80, ("<I4"):pack(crc(bytes:sub(HEADER_SIZE + 1, self.data))))
  return overwrite(bytes, 8, ("<I4"):pack(crc(bytes:sub(13, HEADER_SIZE))))
end

-- The same for an asset's typed information, whose check word is worked out again.
function Pack:with_info(name, offset, part, keep_check)
  local asset = self:find(name)
  local info = overwrite(slice(self.typed_info, asset.info * 32, 32), offset, part)
  local check = mix("<I8I4I8I8I8", ("<I8"):pack(asset.guid) .. info:sub(5))
  return self:with_bytes(11, asset.info * 32,
    keep_check and info or overwrite(info, 0, ("<I4"):pack(check)))
end

function Pack:with_versions(kesa, ket)
  local bytes = overwrite(self.bytes, 40, ("<I8I8"):pack(kesa, ket))
  return overwrite(bytes, 8, ("<I4"):pack(crc(bytes:sub(13, HEADER_SIZE))))
end

-- In the form of `keapack ls --json`.
function Pack:list()
  local list = {}
  for index, asset in ipairs(run_of(self.assets, 0, self.assets.count)) do
    list[index] = {
      name = self:name_of(asset), guid = ("%016x"):format(asset.guid), type = TYPES[asset.type],
      size = asset.size, stored = asset.stored, tags = self:tags_of(asset),
      needs = self:labels(run_of(self.footers, asset.footer, asset.needs)),
      weak = self:labels(run_of(self.footers, asset.footer + asset.needs, asset.weak)),
    }
  end
  table.sort(list, function(a, b) return (a.name or a.guid) < (b.name or b.guid) end)
  return list
end

return kea
