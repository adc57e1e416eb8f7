-- Scripts in Defold's style, and their sandbox.
local test, check = ...
local sinew = require "sinew"

local shape = sinew.load_model("shape.glb")
local clip = sinew.clip(shape, { name = "One", duration = 1 })

-- Runs `body(script, animator)` on the script at `path`, and closes the script whatever happens.
local function with_file(path, animator, body)
    local script = host.open(path, animator)
    local _ <close> = setmetatable({}, { __close = function() host.close(script) end })
    return body(script, animator)
end

local function with(text, body)
    return with_file(check.write(text), sinew.animator(shape, { clips = { clip } }), body)
end

-- What a script prints in frames of these lengths, with a bar after each frame.
local function output(text, ...)
    local frames = { ... }
    return with(text, function(script)
        local printed = ""
        for _, dt in ipairs(frames) do
            printed = printed .. host.frame(script, dt):gsub("\n", ";") .. "|"
        end
        return printed
    end)
end

local function fails_at(line, words, text)
    local message = check.fails(words, output, text, 0, 2)
    assert(message:find("/lua_%w+:" .. line .. ": "), message)
    assert(not message:find("(sinew)", 1, true), message)
    return message
end

function test.callbacks_come_in_order_with_one_self()
    with([[
        go.property("start", 5)
        function init(self) print("init", self.start) self.start = 6 msg.post("#", "hello", { n = 1 }) end
        function on_message(self, id, message, sender) print(id, message.n, sender == msg.url()) end
        function update(self, dt) print("update", dt, self.start) end
        function late_update(self, dt) print("late", dt) end
        function final(self) print("final") end]], function(script)
        check.equal(host.frame(script, 0.5), "init 5\nhash: [hello] 1 true\nupdate 0.5 6\nlate 0.5\n")
        check.equal(host.close(script), "final\n")
    end)
end

function test.a_click_is_pressed_then_released_while_there_is_focus()
    with([[
        function update(self) if not self.asked then self.asked = true msg.post(".", "acquire_input_focus") end end
        function on_input(self, id, action)
            print(id == hash("touch"), action.pressed, action.released, action.x)
            if action.x == 9 then msg.post(".", hash("release_input_focus")) end
        end]], function(script)
        check.equal(host.frame(script, 0), "")
        host.click(script, 3, 4)
        check.equal(host.frame(script, 0), "true true false 3.0\n")
        check.equal(host.frame(script, 0), "true false true 3.0\n")
        host.click(script, 5, 0)
        host.click(script, 9, 0)
        check.equal(host.frame(script, 0), "true true false 5.0\ntrue false true 5.0\ntrue true false 9.0\n")
        host.click(script, 1, 0)
        check.equal(host.frame(script, 0), "")
    end)
end

function test.each_playback_moves_the_cursor_its_own_way()
    for name, cursors in pairs { NONE = "0.00;|0.00;|", ONCE_FORWARD = "0.25;|1.00;|", ONCE_BACKWARD = "0.75;|0.00;|",
        ONCE_PINGPONG = "0.25;|0.60;|", LOOP_FORWARD = "0.25;|0.40;|", LOOP_BACKWARD = "0.75;|0.60;|",
        LOOP_PINGPONG = "0.25;|0.60;|" } do
        check.equal(output([[
            function init() model.play_anim(msg.url("#model"), hash("One"), go.PLAYBACK_]] .. name .. [[) end
            function late_update() print(("%.2f"):format(go.get("#model", "cursor"))) end]], 0.25, 1.15), cursors)
    end
end

function test.play_properties_and_component_properties_reach_the_layer()
    with([[
        function init()
            model.play_anim("#model", "One", go.PLAYBACK_LOOP_FORWARD,
                { offset = 0.5, playback_rate = 2, blend_duration = 1 })
        end
        function update(self)
            self.frame = (self.frame or 0) + 1
            if self.frame == 2 then
                print(go.get("#model", "playback_rate"), go.get("#Base", "animation"))
                go.set("#model", hash("cursor"), 0.25)
                go.set("#model", "playback_rate", -1)
            end
        end]], function(script, animator)
        local layer = animator:layer(1)
        host.frame(script, 0.125)
        check.near({ layer.cursor, layer.fade }, { 0.75, 0.125 })
        check.equal(host.frame(script, 0.125), "2.0 hash: [One]\n")
        check.near({ layer.cursor, layer.rate }, { 0.25, 0 })
    end)
end

function test.completion_goes_to_the_callback_or_else_to_on_message()
    check.equal(output([[
        local function report(where, id, message, sender)
            print(where, id == hash("model_animation_done"), message.animation_id, message.playback, sender.fragment)
        end
        function on_message(self, ...) report("message", ...) end
        function init()
            model.play_anim("#model", "One", go.PLAYBACK_ONCE_PINGPONG, nil, function(self, ...)
                report("callback", ...)
                model.play_anim("#model", "One", go.PLAYBACK_ONCE_FORWARD)
            end)
        end]], 1.5, 0.5, 1, 1),
        "|callback true hash: [One] 3 hash: [model];|message true hash: [One] 1 hash: [model];||")
end

function test.a_cancelled_or_replaced_animation_does_not_complete()
    for stop, cursor in pairs { ['model.cancel("#model")'] = "0.5", ['model.play_anim("#model", "One", 4)'] = "0.0" } do
        check.equal(output([[
            function init() model.play_anim("#model", "One", go.PLAYBACK_ONCE_FORWARD, {}, print) end
            function on_message() print("message") end
            function update(self, dt) if dt == 2 then ]] .. stop .. [[ end end
            function late_update() print(go.get("#model", "cursor")) end]], 0.5, 2), "0.5;|" .. cursor .. ";|")
    end
end

function test.blend_weights_are_set_read_and_cleared()
    check.equal(output([[
        model.set_blend_weights("#model", { 0.5, 1 })
        local weights = model.get_blend_weights("#model")
        model.set_blend_weights("#model")
        print(#weights, weights[1], weights[2], weights[3], model.get_blend_weights("#model")[1])]], 0),
        "8 0.5 1.0 0.0 0.0;|")
end

function test.hashes_are_equal_by_their_text()
    check.equal(output([[
        local keyed = { [hash("a")] = 1 }
        collectgarbage()
        print(keyed[hash("a")], hash("a") == hash("b"), hash("a") == "a", "is " .. hash(hash("a")))]], 0),
        "1 false false is hash: [a];|")
end

function test.timers_fire_on_time_until_cancelled()
    check.equal(output([[
        function init(self)
            local never = timer.delay(0.1, false, print)
            print(timer.cancel(never), timer.cancel(never), timer.trigger(never), timer.get_info(never))
            timer.delay(0.5, false, function(me, _, elapsed) print("once", me == self, elapsed) end)
            self.count = 0
            self.ticks = timer.delay(0.375, true, function(_, handle)
                self.count = self.count + 1
                print("tick", timer.get_info(handle).time_remaining)
                if self.count == 2 then timer.cancel(handle) end
            end)
        end]], 0, 0.25, 0.25, 0.25, 1), "true false false nil;||once true 0.5;tick 0.25;|tick 0.375;||")
    check.equal(output("local function again() print(1) timer.delay(0, false, again) end again()", 0, 0), "1;1;|1;|")
    check.equal(output("function fixed_update(_, dt) print(dt * 60) end", 0.01, 0.01, 0.03), "|1.0;|1.0;1.0;|")
    fails_at(2, "repeating must be a boolean", "\ntimer.delay(1, print)")
end

function test.a_property_is_animated_in_each_playback()
    for name, values in pairs { ONCE_FORWARD = "2.0;|3.0;|done hash: [v];6.0;|", LOOP_FORWARD = "2.0;|3.0;|4.0;|",
        ONCE_BACKWARD = "2.0;|5.0;|done hash: [v];2.0;|", LOOP_PINGPONG = "2.0;|4.0;|6.0;|" } do
        check.equal(output([[
            go.property("v", 2.0)
            go.animate("#", "v", go.PLAYBACK_]] .. name .. [[, 6, go.EASING_LINEAR, 2, 1, function(_, _, id)
                print("done", id)
            end)
            function late_update() print(go.get("#", "v")) end]], 0.5, 1, 2.5), values)
    end
    check.equal(output([[
        model.play_anim("#model", "One", go.PLAYBACK_NONE)
        go.animate("#model", "cursor", go.PLAYBACK_ONCE_FORWARD, 0.1, go.EASING_LINEAR, 0.1, 0, print)
        go.animate("#model", "cursor", go.PLAYBACK_ONCE_FORWARD, 1, go.EASING_INOUTQUAD, 1, 0, print)
        function update(_, dt) if dt == 1 then go.cancel_animations("#model") end end
        function late_update() print(go.get("#model", "cursor")) end]], 0.25, 0.5, 1), "0.125;|0.875;|0.875;|")
    fails_at(1, "declare it with go.property", 'go.set("#", "speed", 1)')
    fails_at(1, 'game object has no property "euler.y"', 'go.animate(".", "euler.y", 1, 360, go.EASING_LINEAR, 1)')
end

function test.easings_follow_their_curves()
    for name, value in pairs { INCUBIC = 0.064, OUTQUAD = 0.64, OUTINQUAD = 0.48, INSINE = 0.190983, OUTEXPO = 0.9375,
        OUTCIRC = 0.8, INBACK = -0.099352, OUTBOUNCE = 0.91, OUTELASTIC = 1.03125 } do
        check.near(tonumber(output([[
            go.property("v", 0)
            go.animate("#", "v", go.PLAYBACK_ONCE_FORWARD, 1, go.EASING_]] .. name .. [[, 1)
            function late_update(self) print(self.v) end]], 0.4):sub(1, -3)), value)
    end
end

function test.vectors_do_arithmetic_and_travel_in_messages()
    check.equal(output([[
        local a, up = vmath.vector3(3, 4, 0), vmath.vector3(0, 0, 1)
        print(vmath.length(a), vmath.normalize(a), vmath.cross(a, up), 2 * a - up, -a / 2 == a * -0.5)
        print(vmath.lerp(0.25, 4, 8), vmath.lerp(0.5, vmath.vector4(), vmath.vector4(2)), vmath.clamp(a, 1, 3.5))
        msg.post("@render:", "clear_color")
        msg.post(go.get_id(), "move", { to = a })
        a.x = 9
        function on_message(_, _, message) pprint(message) end]], 0),
        "5.0 vmath.vector3(0.6, 0.8, 0) vmath.vector3(4, -3, 0) vmath.vector3(6, 8, -1) true;" ..
        "5.0 vmath.vector4(1, 1, 1, 1) vmath.vector3(3, 3.5, 1);{ to = vmath.vector3(3, 4, 0) };|")
    fails_at(2, "do not mix", "\nreturn vmath.vector3() + vmath.vector4()")
    fails_at(2, "z must be a number", "\nvmath.vector3(1, 2)")
end

function test.an_error_names_the_scripts_line()
    fails_at(2, "unexpected symbol", "\nx = = 1")
    fails_at(3, "nil value", "function update()\n\nreturn nothing.here end")
    fails_at(2, 'did you mean "Pulse"', 'function init()\nreturn model.play_anim("#model", "Puls", 1) end')
    fails_at(2, '"#sprite" is not a model', '\nmodel.cancel("#sprite")')
    fails_at(2, "there is no go.PLAYBACK_LOOP here", '\nmodel.play_anim("#model", "One", go.PLAYBACK_LOOP)')
    fails_at(1, 'no play property "blend"', 'model.play_anim("#model", "One", 1, { blend = 1 })')
    fails_at(1, "read-only", 'go.set("#model", "animation", hash("One"))')
    fails_at(2, "table value", 'model.play_anim("#model", "One", 1, nil, function()\nerror({}) end)')
    fails_at(2, "yield", "\ncoroutine.yield()")
    assert(not fails_at(1, "[2Jb", 'error("a\\27[2Jb")'):find("%c"))
end

function test.a_check_runs_one_frame_on_a_copy()
    local animator = sinew.animator(shape)
    host.check(check.write('function init() model.play_anim("#model", "Pulse", 1) end'), animator)
    check.equal(animator:layer(1).state, "START")
    for _, callback in ipairs { "init", "update", "late_update", "final" } do
        check.fails(":2: here", host.check, check.write("function " .. callback .. "()\nerror('here') end"), animator)
    end
    check.fails("cannot read the script", host.check, "none.script", animator)
end

function test.a_long_path_is_given_in_full()
    local path = check.write("\n\nerror('here')"):gsub("/lua_", ("/."):rep(50) .. "%0")
    check.fails(path .. ":3: here", host.open, path, sinew.animator(shape))
end

function test.files_are_read_however_they_were_saved()
    check.equal(output("\239\187\191print(1)\r\nprint(2)\r\n", 0), "1;2;|")
    fails_at(1, "UTF-16", "\255\254p\0")
    check.fails("binary", output, string.dump(function() end))
    check.fails("none.script: cannot read the script: No such file", host.open, "none.script", sinew.animator(shape))
end

function test.nothing_outside_can_be_reached()
    check.equal(output([[print(io, os, debug, package, require, load, loadfile, dofile, string.dump, ("").dump)]], 0),
        ("nil "):rep(9) .. "nil;|")
    fails_at(1, '"clone"', 'model.get_animator("#model"):clone()')
    fails_at(1, '"resample"', 'model.get_animator("#model"):clip(1):resample(1e6)')
    check.equal(output("print(sinew)", 0), "nil;|")
    with('model.get_animator("#model"):close()', function(_, animator)
        animator:update(0)
    end)
end

function test.an_endless_loop_is_an_error_with_its_line()
    local spin = "local function spin()\nwhile true do end end\n"
    for _, caller in ipairs { "update = spin", "while true do pcall(spin) end", "xpcall(spin, spin) spin()",
        "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = spin }) spin() end)()" } do
        fails_at(2, "endless loop", spin .. caller)
    end
    fails_at(1, "__gc", "setmetatable({}, { __gc = print })")
    check.equal(output('function on_message() msg.post("#", "again") end msg.post("#", "go")', 0, 0), "||")
end

function test.so_is_one_endless_call_into_luas_library()
    fails_at(2, "10 seconds", '\npcall(string.find, ("a"):rep(100), ("a*"):rep(100) .. "b")')
    check.equal(output("print(1)", 0), "1;|")
end

function test.memory_is_limited()
    fails_at(1, "64 MiB", "local function deep() return 1 + deep() end deep()")
    fails_at(2, "64 MiB", 'local kept = {}\nfor i = 1, 100 do kept[i] = ("x"):rep(1 << 20) end')
    check.equal(output('for _ = 1, 100 do local _ = ("x"):rep(1 << 20) end', 0), "|")
end

function test.a_click_fades_the_arms_wrist_in_and_out()
    local animator = sinew.animator(sinew.load_model("arm.glb"))
    local wrist = animator:add_layer("Wrist", { weight = 0 })
    with_file("arm.script", animator, function(script)
        for _, weights in ipairs { { 0.2, 1 }, { 0.8, 0 } } do
            host.click(script, 0, 0)
            host.frame(script, 0.1)
            check.near(wrist.weight, weights[1])
            host.frame(script, 0.4)
            check.near(wrist.weight, weights[2])
        end
    end)
end

function test.a_click_moves_the_shape_to_its_next_clip()
    with_file("shape.script", sinew.animator(shape), function(script, animator)
        for _, name in ipairs { "Pulse", "Individuals", "TheWave" } do
            host.click(script, 0, 0)
            host.frame(script, 0.1)
            check.equal(animator:layer(1).state, name)
        end
    end)
end

function test.the_manuals_scripts_run()
    local fox = sinew.load_model("character.glb")
    for _, code in ipairs(check.manual_blocks(false)) do
        with_file(check.write(code), sinew.animator(fox), function(script, animator)
            for _ = 1, 3 do
                host.click(script, 0, 0)
                host.frame(script, 2)
            end
            assert(animator:layer(1).state ~= "START")
        end)
    end
end
