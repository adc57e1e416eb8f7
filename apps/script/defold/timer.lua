-- Defold's `timer`, on the script's own time. Returns its members, and the function that lets time pass.

local import = ...
local expect, fail = import("check").expect, import("check").fail
local instance = import("host").instance

local TOLERANCE = 1e-9 -- so that a sum of frames reaches the time that it should

local timers = {} -- by handle, while they run
local order, last_handle = {}, 0 -- oldest first

local function fire(entry)
    local elapsed = entry.elapsed
    entry.elapsed = 0
    if not entry.repeating then
        timers[entry.handle] = nil
    end
    entry.callback(instance, entry.handle, elapsed)
end

local members = { INVALID_TIMER_HANDLE = 0 }

function members.delay(delay, repeating, callback)
    if expect(delay, "number", "the delay") < 0 or delay ~= delay then
        fail("the delay must be 0 or more")
    end
    expect(repeating, "boolean", "repeating")
    expect(callback, "function", "the callback")
    last_handle = last_handle + 1
    local entry = { handle = last_handle, delay = delay, left = delay, elapsed = 0, repeating = repeating,
        callback = callback }
    timers[last_handle], order[#order + 1] = entry, entry
    return last_handle
end

local function find(handle)
    return timers[expect(handle, "number", "the handle")]
end

function members.cancel(handle)
    local running = find(handle) ~= nil
    timers[handle] = nil
    return running
end

function members.trigger(handle)
    local entry = find(handle)
    if entry then
        fire(entry)
    end
    return entry ~= nil
end

function members.get_info(handle)
    local entry = find(handle)
    return entry and { time_remaining = entry.left, delay = entry.delay, repeating = entry.repeating }
end

-- A timer fires at most once in a frame, and one that a callback starts waits for the next.
local function pass(dt)
    local running = {}
    for _, entry in ipairs(order) do
        running[#running + 1] = timers[entry.handle]
    end
    order = running
    for i = 1, #running do
        local entry = running[i]
        entry.left, entry.elapsed = entry.left - dt, entry.elapsed + dt
        if timers[entry.handle] and entry.left <= TOLERANCE then
            entry.left = entry.delay > 0 and entry.delay - math.max(-entry.left, 0) % entry.delay or 0
            fire(entry)
        end
    end
end

return { members = members, pass = pass }
