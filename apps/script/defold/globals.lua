-- Gives a script Defold's global names.
-- luacheck: allow defined top, ignore 122 131 142

local import = ...
local fail = import("check").fail
local native = import("host").native

-- A table of functions and constants, which says so when a script asks for a part of Defold that is not here.
local function namespace(name)
    local members = {}
    for key, value in pairs(import(name).members) do
        members[key] = type(value) == "function" and native(value) or value
    end
    return setmetatable(members, {
        __index = native(function(_, key)
            local known = {}
            for member in pairs(members) do
                local entry = tostring(member):gsub("^(%u+_).*", "%1*") -- constants by their family
                known[#known + 1] = not known[entry] and entry or nil
                known[entry] = true
            end
            table.sort(known)
            fail("there is no %s.%s here; %s has %s", name, tostring(key), name, table.concat(known, ", "))
        end),
    })
end

import "quat"
import "matrix"
go, model, msg = namespace "go", namespace "model", namespace "msg"
timer, vmath = namespace "timer", namespace "vmath"
hash = native(import("address").hash)

-- Defold's Lua is 5.1.
unpack, math.atan2 = table.unpack, math.atan
function math.pow(base, exponent)
    return base ^ exponent
end

local function describe(value, depth)
    if type(value) ~= "table" or getmetatable(value) or depth > 8 then
        return tostring(value)
    end
    local members = {}
    for key, member in pairs(value) do
        members[#members + 1] = tostring(key) .. " = " .. describe(member, depth + 1)
    end
    table.sort(members)
    return "{ " .. table.concat(members, ", ") .. " }"
end

pprint = native(function(...)
    for i = 1, select("#", ...) do
        print(describe((select(i, ...)), 1))
    end
end)
