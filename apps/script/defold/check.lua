-- Errors for what a script gets wrong. The sandbox adds the script's line.

local check = {}

function check.fail(format, ...)
    error(format:format(...), 0)
end

function check.expect(value, kind, what)
    if type(value) ~= kind then
        check.fail("%s must be a %s (got %s)", what, kind, type(value))
    end
    return value
end

function check.optional(value, kind, what)
    return value ~= nil and check.expect(value, kind, what) or nil
end

function check.finite(value, what)
    if check.expect(value, "number", what) - value ~= 0 then
        check.fail("%s must be finite (got %s)", what, value)
    end
    return value
end

-- A table, or an empty one for nil, that has no keys but `names`. `what` is what one of them is called.
function check.options(given, what, names)
    local class = getmetatable(given)
    if type(class) == "table" and class.__concat then -- a hash has no keys, so it would pass for no options
        check.fail("the options must be a table (got %s)", given)
    end
    given = check.optional(given, "table", "the options") or {}
    for key in pairs(given) do
        local known = false
        for _, name in ipairs(names) do
            known = known or key == name
        end
        if not known then
            check.fail('no %s "%s": use %s', what, tostring(key), table.concat(names, ", "))
        end
    end
    return given
end

local PLAYBACKS = {
    [0] = "none", "once_forward", "once_backward", "once_pingpong", "loop_forward", "loop_backward", "loop_pingpong",
}

-- The module's name for a go.PLAYBACK_* constant.
function check.playback(constant)
    return PLAYBACKS[constant] or check.fail("the playback must be one of go.PLAYBACK_*")
end

check.playbacks = PLAYBACKS

return check
