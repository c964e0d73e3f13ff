-- What the engine opens by itself: the names in its executable (`strings /usr/games/flare`) that
-- these mods have, and the folders that it lists.

---@type string[] selectors, for `keep`
local roots = { "mods.txt", "*/settings.txt" }

-- Each word of `names` goes into `pattern`, and means that file in every mod.
---@param pattern string
---@param names string
local function add(pattern, names)
  for name in names:gmatch "%S+" do roots[#roots + 1] = "*/" .. pattern:format(name) end
end

add("%s.txt", [[
  engine/* menus/* quests/* maps/spawn animations/hero soundfx/subtitles
  cutscenes/intro cutscenes/credits powers/effects powers/powers powers/trees/default
  items/items items/qualities items/sets items/step_sounds items/types
]])
add("%s", "languages/*.po images/icons/icons.png images/logo/icon.png")
add("images/menus/%s.png", [[
  actionbar_trim attention_glow character compass_iso compass_ortho config confirm_bg dev_console
  dialog_box disabled entity_hidden game_slot_select game_slots input input_console inventory log
  movement_type movement_type_joystick movement_type_keyboard movement_type_mouse portrait_border
  powers powers_unlock slot_empty slot_selected tab_active tab_inactive tooltips
]])
add("images/menus/buttons/%s.png", [[
  button_config button_default button_plus button_x checkbox_default down left listbox_char
  listbox_default right scrollbar_default slider_default up upgrade
]])

return { roots = roots }
