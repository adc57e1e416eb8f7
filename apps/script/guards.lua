-- Takes out of Lua's own libraries whatever reads files or bytecode, or runs code where the limits do not count.
-- luacheck: allow defined top, ignore 121 122 131

local error, pcall, rawget, type = error, pcall, rawget, type
local set_metatable, create, wrap = setmetatable, coroutine.create, coroutine.wrap

dofile, load, loadfile, string.dump = nil, nil, nil, nil

-- The same script gives the same picture.
math.randomseed(0)

-- Lua counts no instructions in a finalizer.
function setmetatable(object, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
        error("a script cannot have __gc finalizers", 2)
    end
    return set_metatable(object, metatable)
end

-- Nor does it between the error of a limit and the pcall that catches it. So a message handler runs after a pcall,
-- and so do a coroutine's __close methods.
local function handle(handler, succeeded, ...)
    if succeeded then
        return true, ...
    end
    local _, message = pcall(handler, (...))
    return false, message
end

function xpcall(body, handler, ...)
    return handle(handler, pcall(body, ...))
end

local function rethrow(succeeded, ...)
    if not succeeded then
        error((...), 0)
    end
    return ...
end

local function caught(body)
    if type(body) ~= "function" then
        error("a coroutine needs a function", 0)
    end
    return function(...)
        return rethrow(pcall(body, ...))
    end
end

function coroutine.create(body)
    return create(caught(body))
end

function coroutine.wrap(body)
    return wrap(caught(body))
end
