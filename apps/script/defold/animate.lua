-- What go.animate does to a number. Returns the names of the easings, and start, cancel and pass.

local import = ...
local expect, fail = import("check").expect, import("check").fail

local TOLERANCE = 1e-9 -- so that a sum of frames reaches the duration

local function power(exponent)
    return function(t) return t ^ exponent end
end

local function bounce(t)
    local x = 2.75 * (1 - t)
    return 1 - math.min(x ^ 2, (x - 1.5) ^ 2 + 3 / 4, (x - 2.25) ^ 2 + 15 / 16, (x - 2.625) ^ 2 + 63 / 64)
end

local ways_in = {
    QUAD = power(2), CUBIC = power(3), QUART = power(4), QUINT = power(5), BOUNCE = bounce,
    SINE = function(t) return 1 - math.cos(t * math.pi / 2) end,
    EXPO = function(t) return t > 0 and 2 ^ (10 * t - 10) or 0 end,
    CIRC = function(t) return 1 - math.sqrt(1 - t * t) end,
    BACK = function(t) return t * t * (2.70158 * t - 1.70158) end,
    ELASTIC = function(t) return t > 0 and 2 ^ (10 * t - 10) * math.cos((1 - t) * 2 * math.pi / 0.3) or 0 end,
}

local function join(first, second)
    return function(t) return t < 0.5 and first(2 * t) / 2 or (1 + second(2 * t - 1)) / 2 end
end

local easings = { LINEAR = power(1) }
for name, way_in in pairs(ways_in) do
    local function way_out(t) return 1 - way_in(1 - t) end
    easings["IN" .. name], easings["OUT" .. name] = way_in, way_out
    easings["INOUT" .. name], easings["OUTIN" .. name] = join(way_in, way_out), join(way_out, way_in)
end

local running = {} -- oldest first

-- Of one owner's property, or of all that it has.
local function cancel(owner, name)
    for _, tween in ipairs(running) do
        tween.ended = tween.ended or tween.property.owner == owner and (name == nil or tween.property.name == name)
    end
end

-- `property` is {owner, name, get, set, is_gone}, the last optional, and `playback` a name such as "once_forward".
local function start(property, playback, to, easing, duration, delay, on_complete)
    expect(property.get(), "number", "a property to animate")
    local tween = {
        property = property, on_complete = on_complete,
        to = expect(to, "number", "the value to animate to"),
        ease = easings[easing] or fail("the easing must be one of go.EASING_*"),
        duration = expect(duration, "number", "the duration"),
        time = -expect(delay or 0, "number", "the delay"),
        ended = playback == "none",
    }
    tween.repeats, tween.direction = playback:match("(.*)_(.*)")
    cancel(property.owner, property.name)
    running[#running + 1] = tween
end

local function move(tween)
    tween.from = tween.from or tween.property.get()
    tween.ended = tween.repeats == "once" and tween.time >= tween.duration - TOLERANCE
    local t = (tween.ended or tween.duration <= 0) and 1 or tween.time / tween.duration % 1
    if tween.direction ~= "forward" then
        t = tween.direction == "backward" and 1 - t or 1 - math.abs(1 - 2 * t)
    end
    tween.property.set(tween.from + (tween.to - tween.from) * tween.ease(t))
    if tween.ended and tween.on_complete then
        tween.on_complete()
    end
end

-- One that a callback starts waits for the next frame.
local function pass(dt)
    local kept = {}
    for _, tween in ipairs(running) do
        kept[#kept + 1] = not tween.ended and tween or nil
    end
    running = kept
    for i = 1, #kept do
        local tween = kept[i]
        tween.time = tween.time + dt
        tween.ended = tween.ended or tween.property.is_gone and tween.property.is_gone()
        if not tween.ended and tween.time >= 0 then
            move(tween)
        end
    end
end

return { easings = easings, start = start, cancel = cancel, pass = pass }
