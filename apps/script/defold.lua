-- Defold's script conventions, written on the sinew module. Returns what the host calls in a frame.
-- luacheck: allow defined top, ignore 122 131

-- `native` wraps a function so that a tail call to it still has the script's line in an error.
local animator, native = ...

local MAX_MESSAGES = 10000

local instance = {} -- the script's `self`
local has_focus, started = false, false
local messages = {} -- waiting for on_message
local plays = {} -- by layer name: the last play_anim
local clicks, held = {}, nil

local function fail(format, ...)
    error(format:format(...), 0)
end

local function expect(value, kind, what)
    if type(value) ~= kind then
        fail("%s must be a %s (got %s)", what, kind, type(value))
    end
    return value
end

-- A table of functions and constants, which says so when a script asks for a part of Defold that is not here.
local function namespace(name, members)
    for key, value in pairs(members) do
        members[key] = type(value) == "function" and native(value) or value
    end
    return setmetatable(members, {
        __index = native(function(_, key)
            local known = {}
            for member in pairs(members) do
                known[#known + 1] = tostring(member)
            end
            table.sort(known)
            fail("there is no %s.%s here; %s has %s", name, tostring(key), name, table.concat(known, ", "))
        end),
    })
end

-- Hashes and addresses

local function concatenate(left, right)
    return tostring(left) .. tostring(right)
end

local hashes = setmetatable({}, { __mode = "v" }) -- by text, so that equal hashes are one table key
local texts = setmetatable({}, { __mode = "k" }) -- by hash

local hash_class = {
    __tostring = function(value)
        return "hash: [" .. texts[value] .. "]"
    end,
    __concat = concatenate,
}

local function text_of(value, what)
    if type(value) ~= "string" and not texts[value] then
        fail("%s must be a string or a hash (got %s)", what, type(value))
    end
    return texts[value] or value
end

local function to_hash(value)
    local text = text_of(value, "the argument of hash")
    local result = hashes[text] or setmetatable({}, hash_class)
    hashes[text], texts[result] = result, text
    return result
end

local function fragment_of(url)
    return url.fragment and text_of(url.fragment, "the fragment")
end

local url_class = {
    __tostring = function(url)
        return "url: [main:/go" .. (url.fragment and "#" .. fragment_of(url) or "") .. "]"
    end,
    __eq = function(left, right)
        return getmetatable(left) == getmetatable(right) and fragment_of(left) == fragment_of(right)
    end,
    __concat = concatenate,
}

-- There is one game object, so only the fragment of an address counts.
local function make_url(fragment)
    local url = { socket = to_hash("main"), path = to_hash("/go"), fragment = fragment and to_hash(fragment) }
    return setmetatable(url, url_class)
end

-- The component that an address names, or nil for the game object.
local function component_of(address)
    if getmetatable(address) == url_class then
        return fragment_of(address)
    end
    local fragment = text_of(address, "the address"):match("#(.*)$")
    return fragment == "" and "script" or fragment
end

-- "#model" is the first layer, and any layer is also a component under its own name.
local function layer_of(address)
    local component = component_of(address)
    local found, layer = pcall(animator.layer, animator, component)
    if found then
        return layer, component
    elseif component == "model" then
        return animator:layer(1), component
    end
    fail('%s is not a model: use "#model", or a layer such as "#%s"',
        component and '"#' .. component .. '"' or "the game object", animator:layer(1).name)
end

hash = native(to_hash)

-- msg

local function send(id, message, sender)
    if #messages >= MAX_MESSAGES then
        fail("more than %d messages are waiting", MAX_MESSAGES)
    end
    messages[#messages + 1] = { id, message, sender }
end

local function copy(value, depth)
    if type(value) ~= "table" or texts[value] or getmetatable(value) == url_class then
        return value
    elseif depth > 32 then
        fail("the message contains itself, or is nested more than 32 deep")
    end
    local result = {}
    for key, member in pairs(value) do
        result[key] = copy(member, depth + 1)
    end
    return result
end

msg = namespace("msg", {
    url = function(address, path, fragment)
        if path ~= nil or fragment ~= nil then
            return make_url(fragment)
        end
        return make_url(component_of(address or "#"))
    end,

    post = function(receiver, message_id, message)
        local component = component_of(receiver)
        local id = text_of(message_id, "the message id")
        if id == "acquire_input_focus" or id == "release_input_focus" then
            has_focus = id == "acquire_input_focus"
        elseif component == nil or component == "script" then
            send(to_hash(id), copy(expect(message or {}, "table", "the message"), 1), make_url("script"))
        else
            fail('"#%s" takes no message "%s": post to "." or "#"', component, id)
        end
    end,
})

-- go

local playbacks = {
    [0] = "none", "once_forward", "once_backward", "once_pingpong", "loop_forward", "loop_backward", "loop_pingpong",
}

local properties = {
    animation = {
        get = function(layer)
            return to_hash(layer.state == "START" and "" or layer.state)
        end,
    },
    cursor = {
        get = function(layer)
            return layer.cursor
        end,
        set = function(layer, value)
            layer.cursor = value
        end,
    },
    playback_rate = {
        get = function(layer)
            return layer.rate
        end,
        set = function(layer, value)
            layer.rate = expect(value, "number", "playback_rate") < 0 and 0 or value
        end,
    },
}

local function property_of(id)
    local name = text_of(id, "the property")
    return properties[name] or fail('a model has no property "%s": it has animation, cursor and playback_rate', name)
end

go = namespace("go", {
    get = function(address, id)
        return property_of(id).get((layer_of(address)))
    end,

    set = function(address, id, value)
        local set = property_of(id).set or fail("the property is read-only: change it with model.play_anim")
        set(layer_of(address), value)
    end,

    property = function(name, value)
        instance[expect(name, "string", "the property's name")] = value
    end,
})

for number, name in pairs(playbacks) do
    go["PLAYBACK_" .. name:upper()] = number
end

-- model

local play_options = { blend_duration = "fade", offset = "offset", playback_rate = "rate" }

model = namespace("model", {
    play_anim = function(address, animation_id, playback, play_properties, on_complete)
        local layer, component = layer_of(address)
        local clip = text_of(animation_id, "the animation id")
        local options = { playback = playbacks[playback] or fail("the playback must be one of go.PLAYBACK_*") }
        for name, value in pairs(expect(play_properties or {}, "table", "the play properties")) do
            local option = play_options[name] or
                fail('no play property "%s": there are blend_duration, offset and playback_rate', tostring(name))
            options[option] = expect(value, "number", name)
        end
        if on_complete ~= nil then
            expect(on_complete, "function", "the completion callback")
        end
        layer:play_clip(clip, options)
        plays[layer.name] = { clip = clip, playback = playback, component = component, on_complete = on_complete }
    end,

    cancel = function(address)
        local layer = layer_of(address)
        layer.paused = true
        plays[layer.name] = nil
    end,

    get_blend_weights = function(address)
        layer_of(address)
        animator:evaluate() -- so that weights just set are read back
        return animator:weights()
    end,

    set_blend_weights = function(address, weights)
        layer_of(address)
        animator:override_weights(weights)
    end,

    get_animator = function(address)
        layer_of(address)
        return animator
    end,
})

-- Defold's Lua is 5.1.
unpack = table.unpack

-- Frames

local function call(name, ...)
    local callback = _ENV[name]
    if callback ~= nil then
        expect(callback, "function", name)(instance, ...)
    end
end

-- What on_message posts waits for the next turn, so a script that answers itself cannot stall the frame.
local function deliver_messages()
    local due = messages
    messages = {}
    for _, message in ipairs(due) do
        call("on_message", table.unpack(message))
    end
end

local function touch(click, pressed)
    if has_focus then
        call("on_input", to_hash("touch"), {
            pressed = pressed, released = not pressed, repeated = pressed, value = pressed and 1 or 0,
            x = click.x, y = click.y, screen_x = click.x, screen_y = click.y,
            dx = 0, dy = 0, screen_dx = 0, screen_dy = 0,
        })
    end
end

local function release()
    if held then
        touch(held, false)
        held = nil
    end
end

local function deliver_input()
    release()
    for _, click in ipairs(clicks) do
        release()
        touch(click, true)
        held = click
    end
    clicks = {}
end

local function report_completions()
    -- Gathered first, since a callback may start another animation.
    local done = {}
    for _, event in ipairs(animator.events) do
        local play = plays[event.layer]
        if event.type == "finished" and play and play.clip == event.state then
            done[#done + 1] = play
        end
    end
    for _, play in ipairs(done) do
        local id, sender = to_hash("model_animation_done"), make_url(play.component)
        local message = { animation_id = to_hash(play.clip), playback = play.playback }
        if play.on_complete then
            play.on_complete(instance, id, message, sender)
        else
            send(id, message, sender)
        end
    end
end

return {
    click = function(x, y)
        clicks[#clicks + 1] = { x = x, y = y }
    end,

    before_update = function(dt)
        if not started then
            started = true
            call("init")
            deliver_messages()
        end
        deliver_input()
        deliver_messages()
        call("update", dt)
        deliver_messages()
    end,

    after_update = function(dt)
        report_completions()
        deliver_messages()
        call("late_update", dt)
    end,

    close = function()
        if started then
            call("final")
        end
    end,
}
