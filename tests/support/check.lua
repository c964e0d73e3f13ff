-- Declaring tests, and their assertions. ONLY=text in the environment runs the tests so named.
local check = { cases = {} }

function check.test(name, body)
  check.cases[#check.cases + 1] = { name = name, body = body }
end

function check.skip(reason)
  error { skip = reason }
end

-- Equal values have equal text, tables too.
local function show(value)
  if type(value) == "string" then
    return ("%q"):format(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local items, fields = {}, {}
  for index, item in ipairs(value) do items[index] = show(item) end
  for key, item in pairs(value) do
    if not items[key] then fields[#fields + 1] = tostring(key) .. " = " .. show(item) end
  end
  table.sort(fields)
  return "{ " .. table.concat(table.move(fields, 1, #fields, #items + 1, items), ", ") .. " }"
end

function check.equal(actual, expected, label)
  actual, expected = show(actual), show(expected)
  if actual ~= expected then
    error(("%s\nexpected %s\n but got %s"):format(label or "", expected:sub(1, 3000),
      actual:sub(1, 3000)), 2)
  end
end

-- `text` holds each of the following strings.
function check.contains(text, ...)
  for _, part in ipairs { ... } do
    if not text:find(part, 1, true) then
      error(("expected to find %q in:\n%s"):format(part, text:sub(1, 3000)), 2)
    end
  end
end

function check.lacks(text, ...)
  for _, part in ipairs { ... } do
    if text:find(part, 1, true) then
      error(("did not expect %q in:\n%s"):format(part, text:sub(1, 3000)), 2)
    end
  end
end

return check
