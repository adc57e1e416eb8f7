-- Defold's script conventions, written on the sinew module. Returns what the host calls in a frame.
-- luacheck: allow defined top, ignore 122 131 142

-- `native` wraps a function so that a tail call to it still has the script's line in an error.
local animator, native, load_animate, load_timer, load_vmath = ...

local MAX_MESSAGES = 10000
local FIXED_STEP = 1 / 60

local instance = {} -- the script's `self`
local has_focus, started = false, false
local messages = {} -- waiting for on_message
local plays = {} -- by layer name: the last play_anim
local clicks, held = {}, nil
local declared = {} -- the names given to go.property
local unstepped = 0 -- the time that fixed_update has still to get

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
                local entry = tostring(member):gsub("^(%u+_).*", "%1*") -- constants by their family
                known[#known + 1] = not known[entry] and entry or nil
                known[entry] = true
            end
            table.sort(known)
            fail("there is no %s.%s here; %s has %s", name, tostring(key), name, table.concat(known, ", "))
        end),
    })
end

local tweens = load_animate(expect, fail)
local timer_members, pass_timers = load_timer(instance, expect, fail)
local vmath_members, vector_class = load_vmath(expect, fail)
timer, vmath = namespace("timer", timer_members), namespace("vmath", vmath_members)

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
    return getmetatable(value) == vector_class and setmetatable(result, vector_class) or result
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
        elseif type(receiver) == "string" and receiver:find("^@") then
            return -- for the engine's systems, such as "@render:"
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

local function playback_of(playback)
    return playbacks[playback] or fail("the playback must be one of go.PLAYBACK_*")
end

local function script_property(name)
    if not declared[name] then
        fail('the script has no property "%s": declare it with go.property', name)
    end
    return {
        owner = instance, name = name,
        get = function() return instance[name] end,
        set = function(value) instance[name] = expect(value, type(instance[name]), name) end,
    }
end

local function property_of(address, id)
    local name, component = text_of(id, "the property"), component_of(address)
    if component == "script" then
        return script_property(name)
    elseif component == nil then
        fail('the game object has no property "%s" here: only "#model" and the script, "#", have properties', name)
    end
    local layer = layer_of(address)
    local access = properties[name] or
        fail('a model has no property "%s": it has animation, cursor and playback_rate', name)
    return {
        owner = layer, name = name,
        get = function() return access.get(layer) end,
        set = function(value)
            (access.set or fail("the property is read-only: change it with model.play_anim"))(layer, value)
        end,
    }
end

go = namespace("go", {
    get = function(address, id)
        return property_of(address, id).get()
    end,

    set = function(address, id, value)
        property_of(address, id).set(value)
    end,

    get_id = function()
        return make_url().path
    end,

    property = function(name, value)
        instance[expect(name, "string", "the property's name")] = value
        declared[name] = true
    end,

    animate = function(address, id, playback, to, easing, duration, delay, on_complete)
        local property = property_of(address, id)
        local report = on_complete ~= nil and expect(on_complete, "function", "the completion callback") and function()
            on_complete(instance, make_url(component_of(address)), to_hash(id))
        end
        tweens.start(property, playback_of(playback), to, easing, duration, delay, report)
    end,

    cancel_animations = function(address, id)
        local owner = component_of(address) == "script" and instance or layer_of(address)
        tweens.cancel(owner, id and property_of(address, id).name)
    end,
})

for number, name in pairs(playbacks) do
    go["PLAYBACK_" .. name:upper()] = number
end
for name in pairs(tweens.easings) do
    go["EASING_" .. name] = name
end

-- model

local play_options = { blend_duration = "fade", offset = "offset", playback_rate = "rate" }

model = namespace("model", {
    play_anim = function(address, animation_id, playback, play_properties, on_complete)
        local layer, component = layer_of(address)
        local clip = text_of(animation_id, "the animation id")
        local options = { playback = playback_of(playback) }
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

local function run_fixed_steps(dt)
    unstepped = _ENV.fixed_update and unstepped + dt or 0
    while unstepped >= FIXED_STEP - 1e-9 do
        unstepped = unstepped - FIXED_STEP
        call("fixed_update", FIXED_STEP)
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
        pass_timers(dt)
        run_fixed_steps(dt)
        call("update", dt)
        tweens.pass(dt)
        deliver_messages()
    end,

    after_update = function(dt)
        report_completions()
        deliver_messages()
        call("late_update", dt)
    end,

    close = function()
        if started then
            started = false
            call("final")
        end
    end,
}
