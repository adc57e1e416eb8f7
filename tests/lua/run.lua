-- Runs test files: run.lua ROOT SHARED NAME..., from the examples' folder. Each file fills the table of tests that it
-- is given, and checks with the functions here.

local root, shared = ...
local check = { root = root, shared = shared }

function check.equal(got, want)
    if type(got) == "table" and type(want) == "table" then
        for key in pairs(got) do
            check.equal(got[key], want[key])
        end
        for key in pairs(want) do
            check.equal(got[key], want[key])
        end
    elseif got ~= want then
        error(("got %s, expected %s"):format(tostring(got), tostring(want)), 2)
    end
end

function check.near(got, want)
    if type(want) == "table" then
        check.equal(#got, #want)
        for i = 1, #want do
            check.near(got[i], want[i])
        end
    elseif got ~= got or math.abs(got - want) > 1e-4 then
        error(("got %.9g, expected %.9g"):format(got, want), 2)
    end
end

function check.fails(words, body, ...)
    local succeeded, message = pcall(body, ...)
    if succeeded or not tostring(message):find(words, 1, true) then
        error(("expected an error with '%s', got %s"):format(words, succeeded and "none" or tostring(message)), 2)
    end
    return message
end

-- Nil if there is no such file.
function check.read(path)
    local file = io.open(path, "rb")
    return file and file:read("*a"), file and file:close()
end

local temporary = {}

function check.write(text)
    local path = os.tmpname()
    local file = assert(io.open(path, "wb"))
    assert(file:write(text))
    file:close()
    temporary[#temporary + 1] = path
    return path
end

-- The code of the manual's Lua blocks: those that use the module, or else the scripts.
function check.manual_blocks(modules)
    local blocks = {}
    for _, page in ipairs { "lua", "from-defold" } do
        for code in assert(check.read(root .. "/docs/" .. page .. ".md")):gmatch("```lua\n(.-)```") do
            if (code:find('require "sinew"', 1, true) ~= nil) == modules then
                blocks[#blocks + 1] = code
            end
        end
    end
    assert(#blocks > 0)
    return blocks
end

local passed, failed = 0, 0
for i = 3, select("#", ...) do
    local file, tests, names = select(i, ...), {}, {}
    if assert(loadfile(root .. "/tests/lua/" .. file .. ".lua"))(tests, check) == "skipped" then
        return 77
    end
    for name in pairs(tests) do
        names[#names + 1] = name
    end
    table.sort(names)
    for _, name in ipairs(names) do
        local succeeded, message = xpcall(tests[name], debug.traceback)
        if succeeded then
            passed = passed + 1
        else
            failed = failed + 1
            print(("FAILED %s: %s\n%s"):format(file, name, message))
        end
    end
end
for _, path in ipairs(temporary) do
    os.remove(path)
end
print(("%d passed, %d failed"):format(passed, failed))
assert(failed == 0 and passed > 0, "tests failed")
