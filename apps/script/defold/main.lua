-- Defold's script conventions, written on the sinew module. Returns what the host calls in a frame.
--
-- The files beside this one reach each other through `import`, which runs each once. `import "host"` gives:
--   animator            the script's animator
--   instance            the script's `self`
--   native              wraps a function, so that a tail call to it still has the script's line in an error
--   add_skeletal_clip   see skeletal_clip.h

local chunks, host = ...

local parts = { host = host }
host.instance = {}

local function import(name)
    parts[name] = parts[name] or chunks[name](import) or true
    return parts[name]
end

local check, addresses, messages = import "check", import "address", import "msg"
local model, timers, tweens = import "model", import "timer", import "animate"
import "globals"

local FIXED_STEP = 1 / 60

local instance = host.instance
local started = false
local clicks, held = {}, nil
local unstepped = 0 -- the time that fixed_update has still to get

local function call(name, ...)
    local callback = _ENV[name]
    if callback ~= nil then
        check.expect(callback, "function", name)(instance, ...)
    end
end

-- What on_message posts waits for the next turn, so a script that answers itself cannot stall the frame.
local function deliver_messages()
    for _, message in ipairs(messages.take()) do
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
    if messages.has_focus() then
        call("on_input", addresses.hash("touch"), {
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
        timers.pass(dt)
        run_fixed_steps(dt)
        call("update", dt)
        tweens.pass(dt)
        deliver_messages()
    end,

    after_update = function(dt)
        model.report_completions(instance)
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
