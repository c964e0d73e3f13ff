-- Headless Chromium, through a WebDriver server of the test's own on a loopback port.
local check = require "support.check"
local json = require "dkjson"
local shell = require "support.shell"

local Browser = {}
Browser.__index = Browser

Browser.keys = {
  backspace = "\u{E003}", tab = "\u{E004}", enter = "\u{E007}", shift = "\u{E008}",
  control = "\u{E009}", escape = "\u{E00C}", page_down = "\u{E00F}", last = "\u{E010}",
  home = "\u{E011}", left = "\u{E012}", up = "\u{E013}", right = "\u{E014}", down = "\u{E015}",
  delete = "\u{E017}", f2 = "\u{E032}", f6 = "\u{E036}", f10 = "\u{E03A}",
}

local ELEMENT = "element-6066-11e4-a52e-4f735466cecf" -- WebDriver's key for one

local function object(fields)
  return setmetatable(fields or {}, { __jsontype = "object" })
end

function Browser:request(method, path, body)
  local command = { "curl", "-sS", "--noproxy", "*", "--max-time", "60", "-X", method,
                    self.url .. path }
  if body then
    command[#command + 1] = "--data-binary"
    command[#command + 1] = json.encode(object(body))
  end
  local value = json.decode(shell.must(command)).value
  if type(value) == "table" and value.error then error(path .. ": " .. value.message, 2) end
  return value
end

-- Hold it in a <close> variable.
function Browser.start()
  if shell.run("command -v chromedriver").status ~= 0 then
    check.skip "chromium-driver is not installed"
  end
  local driver = assert(io.popen "echo $$; exec chromedriver --port=0 2>/dev/null")
  local self = setmetatable({ driver = driver, process = driver:read "l" }, Browser)
  for line in driver:lines() do
    self.url = line:match "started successfully on port (%d+)"
    if self.url then break end
  end
  self.url = "http://127.0.0.1:" .. assert(self.url, "chromedriver did not start")
  -- Chromium has no sandbox for root, as which containers run. No name resolves.
  -- The pipe spares the driver from looking up "localhost", which a bare system cannot.
  local arguments = { "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                      "--window-size=1280,900",
                      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                      "--remote-debugging-pipe" }
  local started, session = pcall(self.request, self, "POST", "/session", { capabilities = {
    alwaysMatch = { ["goog:chromeOptions"] = { args = arguments },
                    timeouts = { implicit = 20000 } },
  } })
  if not started then
    self:__close()
    error(session)
  end
  self.url = self.url .. "/session/" .. session.sessionId
  return self
end

function Browser:__close()
  pcall(self.request, self, "DELETE", "")
  shell.run { "kill", self.process }
  self.driver:close()
end

function Browser:visit(url)
  self:request("POST", "/url", { url = url })
  self:find "main"
end

function Browser:open(path)
  self:visit("file://" .. path)
end

-- Goes to another place in the page, such as "#view=audit".
function Browser:go(hash)
  self:evaluate("location.hash = arguments[0]", hash)
end

-- "back" or "refresh".
function Browser:navigate(how)
  self:wait "!addressTimer"
  self:request("POST", "/" .. how, {})
  self:find "main"
end

function Browser:find(selector, using)
  self:evaluate "null" -- or it may find what is about to be redrawn
  local found = self:request("POST", "/element",
    { using = using or "css selector", value = selector })
  return "/element/" .. select(2, next(found))
end

-- The page may draw an element anew between finding and using it.
local function while_stale(act)
  for tries_left = 4, 0, -1 do
    local ok, problem = pcall(act)
    if ok then return end
    if tries_left == 0 or not problem:find "stale element" then error(problem, 0) end
  end
end

function Browser:click(selector, using)
  while_stale(function() self:request("POST", self:find(selector, using) .. "/click", {}) end)
end

function Browser:follow(text)
  self:click(text, "link text")
end

-- Presses each key in turn, wherever the focus is.
function Browser:press(text)
  local actions = {}
  for key in text:gmatch(utf8.charpattern) do
    actions[#actions + 1] = { type = "keyDown", value = key }
    actions[#actions + 1] = { type = "keyUp", value = key }
  end
  self:request("POST", "/actions",
    { actions = { { type = "key", id = "keys", actions = actions } } })
end

-- Holds all but the last key while it presses that.
function Browser:chord(...)
  local actions, held = {}, { ... }
  for i, key in ipairs(held) do
    actions[i] = { type = "keyDown", value = key }
    actions[2 * #held + 1 - i] = { type = "keyUp", value = key }
  end
  self:request("POST", "/actions",
    { actions = { { type = "key", id = "keys", actions = actions } } })
end

-- Each step is the selector of an element to move to, or "+0" or "-0" to press or release a button.
function Browser:mouse(...)
  local actions, steps = {}, { ... }
  while_stale(function()
    for i, step in ipairs(steps) do
      local sign, button = step:match "^([+-])(%d)$"
      actions[i] = sign
        and { type = sign == "+" and "pointerDown" or "pointerUp", button = tonumber(button) }
        or { type = "pointerMove", x = 0, y = 0,
             origin = { [ELEMENT] = self:find(step):match "[^/]+$" } }
    end
    self:request("POST", "/actions",
      { actions = { { type = "pointer", id = "mouse", actions = actions } } })
  end)
end

function Browser:double_click(selector) self:mouse(selector, "+0", "-0", "+0", "-0") end
function Browser:right_click(selector) self:mouse(selector, "+2", "-2") end
function Browser:drag(from, to) self:mouse(from, "+0", to, to, "-0") end

function Browser:click_with(key, selector)
  local down = { type = "keyDown", value = key }
  self:request("POST", "/actions",
    { actions = { { type = "key", id = "keys", actions = { down } } } })
  self:mouse(selector, "+0", "-0")
  self:request("DELETE", "/actions")
end

-- A command of the DevTools protocol.
function Browser:command(name, parameters)
  return self:request("POST", "/goog/cdp/execute", { cmd = name, params = parameters })
end

function Browser:resize(width, height)
  self:command("Emulation.setDeviceMetricsOverride",
    { width = width, height = height, deviceScaleFactor = 1, mobile = false })
end

function Browser:screenshot(path)
  self:evaluate "null"
  local encoder = assert(io.popen("base64 -d > " .. shell.quote(path), "w"))
  encoder:write(self:request("GET", "/screenshot"))
  encoder:close()
end

-- The value of a JavaScript expression, once the page has drawn what is pending.
function Browser:evaluate(expression, ...)
  local script = [[const done = arguments[arguments.length - 1];
    const soon = (next) => requestAnimationFrame(() => setTimeout(next));
    soon(() => soon(() => done(%s)));]]
  return self:request("POST", "/execute/async",
    { script = script:format(expression), args = { ... } })
end

-- Whether the expression came to hold within 20 seconds.
local function holds_soon(self, expression, ...)
  local script = [[const done = arguments[arguments.length - 1], end = Date.now() + 20000;
    const look = () => (%s) ? done(true) : Date.now() > end ? done(false) : setTimeout(look, 20);
    look();]]
  return self:request("POST", "/execute/async",
    { script = script:format(expression), args = { ... } })
end

function Browser:wait(expression, ...)
  if not holds_soon(self, expression, ...) then error("this never held: " .. expression, 2) end
end

local TEXTS = "[...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"

function Browser:texts(selector)
  return self:evaluate(TEXTS, selector)
end

-- Waits until the elements have these texts.
function Browser:expect(selector, texts)
  local same = ("JSON.stringify(%s) === JSON.stringify(arguments[1])"):format(TEXTS)
  if not holds_soon(self, same, selector, texts) then check.equal(self:texts(selector), texts) end
end

-- Errors in the console, of which a breach of the Content-Security-Policy is one.
function Browser:errors()
  return self:request("POST", "/se/log", { type = "browser" })
end

return Browser
