-- Defold's `msg`, and the messages that wait for on_message.

local import = ...
local check, addresses, vmath = import "check", import "address", import "vmath"

local MAX_MESSAGES = 10000

local waiting, has_focus = {}, false

local function send(id, message, sender)
    if #waiting >= MAX_MESSAGES then
        check.fail("more than %d messages are waiting", MAX_MESSAGES)
    end
    waiting[#waiting + 1] = { id, message, sender }
end

local function copy(value, depth)
    if type(value) ~= "table" or addresses.is_address(value) then
        return value
    elseif depth > 32 then
        check.fail("the message contains itself, or is nested more than 32 deep")
    end
    local result = {}
    for key, member in pairs(value) do
        result[key] = copy(member, depth + 1)
    end
    return vmath.classes[getmetatable(value)] and setmetatable(result, getmetatable(value)) or result
end

local members = {}

function members.url(address, path, fragment)
    if path ~= nil or fragment ~= nil then
        return addresses.url(fragment, path and addresses.path_of(path))
    end
    return addresses.url(addresses.component_of(address or "#"), addresses.path_of(address or "#"))
end

function members.post(receiver, message_id, message)
    local component = addresses.component_of(receiver)
    local id = addresses.text_of(message_id, "the message id")
    if addresses.bone_of(receiver) then
        check.fail('a bone takes no message "%s": post to "." or "#"', id)
    elseif id == "acquire_input_focus" or id == "release_input_focus" then
        has_focus = id == "acquire_input_focus"
    elseif type(receiver) == "string" and receiver:find("^@") then
        return -- for the engine's systems, such as "@render:"
    elseif component == nil or component == "script" then
        send(addresses.hash(id), copy(check.expect(message or {}, "table", "the message"), 1), addresses.url("script"))
    else
        check.fail('"#%s" takes no message "%s": post to "." or "#"', component, id)
    end
end

return {
    members = members, send = send,

    has_focus = function()
        return has_focus
    end,

    -- Hands over what is waiting, as a list of {id, message, sender}.
    take = function()
        local due = waiting
        waiting = {}
        return due
    end,
}
