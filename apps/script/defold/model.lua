-- Defold's `model`: its functions, its properties, and the end of an animation.

local import = ...
local check, addresses, layers, host = import "check", import "address", import "layers", import "host"
local send = import("msg").send
local animator = host.animator

local PLAY_PROPERTIES = { "blend_duration", "offset", "playback_rate", "layer" }
local WRAP_TOLERANCE = 1e-6 -- so that rounding does not send the end of a clip to its start

local plays = setmetatable({}, { __mode = "k" }) -- by layer: the last play_anim
local idle_rates = setmetatable({}, { __mode = "k" }) -- by layer: a rate set while there was no clip to have it

-- Outside 0..1 only the fraction counts, and a whole number is the end.
local function wrap(cursor, what)
    if check.finite(cursor, what) >= 0 and cursor <= 1 then
        return cursor
    end
    return cursor % 1 < WRAP_TOLERANCE and 1 or cursor % 1
end

local function rate_of(rate)
    return math.max(check.finite(rate, "playback_rate"), 0) + 0.0
end

local function is_idle(layer)
    return layer.state == "START" and #layer.states == 0
end

local properties = {
    animation = {
        get = function(layer)
            local play, state = plays[layer], layer.state
            return addresses.hash(play and play.state == state and play.id or state ~= "START" and state or "")
        end,
        set = function()
            check.fail("the property is read-only: change it with model.play_anim")
        end,
    },
    cursor = {
        get = function(layer)
            return layer.cursor
        end,
        set = function(layer, value)
            value = wrap(value, "cursor")
            if not is_idle(layer) then
                layer.cursor = value
            end
        end,
    },
    playback_rate = {
        get = function(layer)
            return is_idle(layer) and (idle_rates[layer] or 1.0) or layer.rate
        end,
        set = function(layer, value)
            if is_idle(layer) then
                idle_rates[layer] = rate_of(value)
            else
                layer.rate = rate_of(value)
            end
        end,
    },
}

local members = { animation_layer = layers.define, destroy_animation_layer = layers.destroy }

local function default(value, fallback)
    return value == nil and fallback or value
end

function members.play_anim(address, animation_id, playback, play_properties, on_complete)
    local layer, component = layers.of_address(address)
    local clip = addresses.text_of(animation_id, "the animation id")
    local given = check.options(play_properties or nil, "play property", PLAY_PROPERTIES)
    local options = {
        playback = check.playback(playback),
        fade = check.finite(default(given.blend_duration, 0), "blend_duration"),
        offset = wrap(default(given.offset, 0), "offset"),
        rate = rate_of(default(given.playback_rate, 1)),
    }
    check.optional(on_complete, "function", "the completion callback")
    if given.layer == nil then
        layer:play_clip(clip, options)
    else
        layer = layers.play(given.layer, clip, options)
    end
    plays[layer] = {
        id = clip, state = layer.state, -- they differ for an alias, and on an animation layer
        playback = playback, component = component, on_complete = on_complete,
    }
end

function members.cancel(address, options)
    local layer = layers.of_address(address)
    local handle = check.options(options, "option", { "layer" }).layer
    if handle ~= nil then
        return layers.cancel(handle)
    end
    layer.paused = true
    if plays[layer] then
        plays[layer].cancelled = true
    end
    if layer == layers.of_address("#model") then
        layers.cancel_all()
    end
end

-- A bone is the same whichever component asks, so a script may have its own name for the model here.
function members.get_go(address, bone)
    if addresses.component_of(address) == nil or addresses.component_of(address) == "script" then
        layers.of_address(address)
    end
    return addresses.bone_id(animator.model:node(addresses.text_of(bone, "the bone")).index)
end

function members.get_blend_weights(address)
    layers.of_address(address)
    animator:evaluate() -- so that weights just set are read back
    return animator:weights()
end

function members.set_blend_weights(address, weights)
    layers.of_address(address)
    animator:override_weights(weights)
end

function members.get_animator(address)
    layers.of_address(address)
    return animator
end

local function report_completions(instance)
    -- Gathered first, since a callback may start or cancel another animation.
    local done = {}
    for _, event in ipairs(animator.events) do
        local layer = event.type == "finished" and event.layer and animator:layer(event.layer)
        local play, name = plays[layer], layers.name_of(layer)
        if play and not play.cancelled and play.state == event.state then
            done[#done + 1] = { play, {
                animation_id = addresses.hash(play.id), playback = play.playback,
                layer = name and addresses.hash(name),
            } }
        end
    end
    for _, entry in ipairs(done) do
        local play, message = table.unpack(entry)
        local id, sender = addresses.hash("model_animation_done"), addresses.url(play.component)
        if play.on_complete then
            play.on_complete(instance, id, message, sender)
        else
            send(id, message, sender)
        end
    end
end

return { members = members, properties = properties, report_completions = report_completions }
