-- Defold's animation layers, cursors and bones, on a rig whose poses can be worked out by hand.
local test, check = ...
local sinew = require "sinew"

-- The hips rest turned a quarter about Z, at twice their size.
local rig = sinew.parse_model [[{"asset": {"version": "2.0"}, "nodes": [
    {"name": "hips", "children": [1, 3], "translation": [0, 1, 0], "rotation": [0, 0, 0.70710678, 0.70710678],
        "scale": [2, 2, 2]},
    {"name": "spine", "children": [2], "translation": [1, 0, 0], "rotation": [0.70710678, 0, 0, 0.70710678]},
    {"name": "hand", "translation": [0, 3, 0]}, {"name": "leg"},
    {"name": "flipped", "rotation": [0, 1, 0, 0], "scale": [-1, 2, 3]}]}]]

-- A second in which each of the nodes moves along X.
local function slide(name, from, to, ...)
    local curves = {}
    for i, node in ipairs { ... } do
        curves[i] = { node = node, channel = "translation", times = { 0, 1 }, values = { from, 0, 0, to, 0, 0 } }
    end
    return sinew.clip(rig, { name = name, curves = curves })
end

local clips = {
    slide("run", 10, 10, "spine", "hand", "leg"), slide("wave", 20, 20, "spine", "hand", "leg"),
    slide("aim", 40, 40, "spine", "hand", "leg"), slide("nod", 30, 30, "spine"), slide("sweep", 0, 1, "hand"),
    sinew.clip(rig, { name = "mixamo.com", alias = "sneak", duration = 1 }),
}

local PRELUDE = [[
    local LOOP, ONCE, UP = go.PLAYBACK_LOOP_FORWARD, go.PLAYBACK_ONCE_FORWARD, { key = hash("up") }
    local function play(...) model.play_anim("#model", ...) end
    local up = model.animation_layer("up", { order = 5, bones = { "spine" } })
    local function near(a, b) assert(vmath.length(a - b) < 1e-5, tostring(a) .. " is not " .. tostring(b)) end
]]

-- Runs a script in which `wait(dt)` lets a frame pass, and `x()` is how far along X the spine, hand and leg are.
-- The script has `equal` and `fails` too. Returns the animator, and what was printed.
local function run(text, model)
    local animator = sinew.animator(model or rig, { clips = not model and clips or nil })
    local script = host.open(check.write(PRELUDE .. [[
        local function equal(got, want) assert(got == want, ("got %s, expected %s"):format(got, want)) end
        local function fails(words, ...)
            local succeeded, message = pcall(...)
            assert(not succeeded and message:find(words, 1, true), message or "no error")
        end
        local function x()
            local function of(bone) return go.get_position(model.get_go("#model", bone)).x end
            return ("%.4g %.4g %.4g"):format(of "spine", of "hand", of "leg")
        end
        local function wait(dt) print("wait " .. dt) coroutine.yield() end
        local body = coroutine.wrap(function() ]] .. text .. [[ print("end") end)
        function late_update() body() end]]), animator)
    local _ <close> = setmetatable({}, { __close = function() host.close(script) end })
    local printed, dt = "", 0
    while dt do
        local lines = host.frame(script, dt)
        printed, dt = printed .. lines:gsub("wait %S+\n", "|"):gsub("\n", ";"), tonumber(lines:match("wait (%S+)"))
    end
    assert(printed:find("end;$"), printed)
    return animator, (printed:gsub("end;$", ""))
end

local function names_of(animator)
    local names = {}
    for i, layer in ipairs(animator.layers) do
        names[i] = layer.name
    end
    return names
end

function test.a_layer_covers_its_bones_from_its_first_clip_until_it_is_cancelled()
    run [[
        play("run", LOOP)
        equal(#model.get_animator("#model").layers, 1)
        play("wave", ONCE, { layer = up })
        wait(3)
        equal(x(), "20 20 10")
        play("aim", LOOP)
        equal(x(), "20 20 40")
        model.cancel("#model", { layer = up })
        model.cancel("#model", { layer = up })
        equal(x(), "40 40 40")
        wait(0.25)
        equal(go.get("#model", "cursor"), 0.25)
        play("run", LOOP, { layer = up })
        equal(x(), "10 10 40")]]
end

function test.layers_lie_in_their_order_whenever_they_start()
    local animator = run [[
        play("run", LOOP)
        local top = model.animation_layer("top", { order = 9, weight = 0.5, bones = { hash("hand") } })
        play("aim", LOOP, { layer = top })
        wait(0.25)
        play("wave", LOOP, { layer = up })
        play("aim", LOOP, { layer = model.animation_layer(hash("low"), { order = 1, weight = 0.25, bones = {} }) })
        equal(x(), "20 30 17.5")
        equal(go.get("#model", "cursor", { key = "top" }), 0.25)]]
    check.equal(names_of(animator), { "Base", "low", "up", "top" })
end

function test.what_a_layers_clip_leaves_out_is_at_rest()
    run [[
        play("run", LOOP)
        play("nod", LOOP, { layer = model.animation_layer("half", { order = 1, weight = 0.5, bones = { "spine" } }) })
        equal(x(), "20 5 10")
        play("nod", LOOP, { layer = up })
        equal(x(), "30 0 10")
        equal(go.get("#model", "animation", UP), hash("nod"))]]
end

function test.morph_weights_are_left_to_the_base_layer()
    run([[
        local all = model.animation_layer("all", { order = 1 })
        play("Smile", LOOP)
        wait(1)
        local smiling = model.get_blend_weights("#model")
        assert(smiling[2] > 0.1)
        play("Talk", LOOP, { layer = all, offset = 0.3 })
        equal(table.concat(model.get_blend_weights("#model"), " "), table.concat(smiling, " "))]],
        sinew.load_model("character.glb"))
end

function test.the_first_blend_fades_the_layer_in_and_later_ones_cross_fade()
    run [[
        play("run", LOOP)
        play("wave", LOOP, { layer = up, blend_duration = 1 })
        wait(0.25)
        equal(x(), "12.5 12.5 10")
        play("aim", LOOP, { layer = up, blend_duration = 0.5 })
        equal(go.get("#model", "animation", UP), hash("aim"))
        wait(0.25)
        equal(x(), "20 20 10")
        wait(0.5)
        equal(x(), "40 40 10")]]
end

function test.completion_names_the_layer()
    local _, printed = run [[
        local function report(_, _, message) print(message.animation_id, message.layer) end
        function on_message(self, id, message) print("message") report(self, id, message) end
        local low = model.animation_layer("low", { order = 1, weight = 0 })
        play("wave", ONCE, nil, report)
        play("wave", ONCE, { layer = up })
        play("wave", ONCE, { layer = low }, function(...) report(...) model.cancel("#model", { layer = low }) end)
        wait(1)
        play("aim", ONCE, { layer = low }, report)
        play("aim", ONCE, { layer = up }, report)
        model.cancel("#model", { layer = low })
        play("run", LOOP, { layer = up })
        wait(2)]]
    check.equal(printed, "|hash: [wave] nil;hash: [wave] hash: [low];message;hash: [wave] hash: [up];|")
end

function test.a_clip_played_by_its_alias_keeps_that_id()
    local _, printed = run [[
        function on_message(_, _, message) print(message.animation_id) end
        play("sneak", ONCE)
        play("sneak", ONCE, { layer = up })
        wait(1)
        model.cancel("#model")
        equal(go.get("#model", "animation"), hash("sneak"))]]
    check.equal(printed, "|hash: [sneak];hash: [sneak];")
end

function test.a_key_picks_the_layer_and_leaves_the_base_alone()
    run [[
        play("run", go.PLAYBACK_NONE)
        play("sweep", LOOP, { layer = up })
        go.set("#model", "cursor", 0.5, UP)
        go.set("#model", "playback_rate", 0.5, UP)
        wait(0.5)
        equal(x(), "1 0.75 10")
        go.animate("#model", "playback_rate", ONCE, 2.5, go.EASING_LINEAR, 1, 0, error, UP)
        go.cancel_animations("#model")
        wait(0.5)
        go.cancel_animations("#model", "playback_rate", UP)
        wait(1)
        equal(go.get("#model", "playback_rate", UP), 1.5)
        go.animate("#model", "cursor", ONCE, 1, go.EASING_LINEAR, 1, 0, error, UP)
        model.cancel("#model", { layer = up })
        play("sweep", go.PLAYBACK_NONE, { layer = up })
        wait(2)
        equal(go.get("#model", "cursor", UP), 0)
        equal(go.get("#model", "cursor", {}), 0)
        equal(go.get("#model", "playback_rate"), 1)]]
end

function test.what_is_not_understood_is_an_error_that_changes_nothing()
    local animator = run [[
        play("run", LOOP)
        go.property("speed", 1)
        fails('no layer "up"', go.set, "#model", "cursor", 0.5, UP)
        fails("not its handle", go.set, "#model", "cursor", 0.5, { key = up })
        fails("string or a hash", go.set, "#model", "cursor", 0.5, { key = false })
        fails('no option "layer"', go.set, "#model", "cursor", 0.5, { layer = up })
        fails('no option "index"', go.get, "#model", "cursor", { index = 1 })
        fails("must be a table", go.set, "#model", "cursor", 0.5, "up")
        fails("must be a table", go.set, "#model", "cursor", 0.5, hash("up"))
        fails("only a model", go.set, "#", "speed", 2, UP)
        fails('no layer "up"', go.animate, "#model", "cursor", ONCE, 1, go.EASING_LINEAR, 1, 0, nil, UP)
        fails("delay must be a number", go.animate, "#model", "cursor", ONCE, 1, go.EASING_LINEAR, 1, UP)
        fails('no option "key"', model.cancel, "#model", UP)
        fails("must be a table", model.cancel, "#model", up)
        fails("must be a handle", model.cancel, "#model", { layer = hash("up") })
        fails("must be a handle", play, "wave", LOOP, { layer = "up" })
        fails("must be a handle", play, "wave", LOOP, { layer = false })
        fails("never was one", play, "wave", LOOP, { layer = 99 })
        fails('did you mean "wave"', play, "wav", LOOP, { layer = up })
        fails("0 or more", play, "wave", LOOP, { layer = up, blend_duration = -1 })
        fails("spine", play, "wave", LOOP, { layer = model.animation_layer("a", { order = 1, bones = { "spin" } }) })
        for words, options in pairs { ["order must be a number"] = {}, ["(got 0)"] = { order = 0 },
            ["(got 1.5)"] = { order = 1.5 }, ["from 0 to 1"] = { order = 1, weight = 2 },
            ['"mask"'] = { order = 1, mask = {} }, ["a list"] = { order = 1, bones = { spine = true } },
            ["each of the bones"] = { order = 1, bones = { 1 } } } do
            fails(words, model.animation_layer, "a", options)
        end
        wait(0.25)
        equal(go.get("#model", "animation"), hash("run"))
        equal(go.get("#model", "cursor"), 0.25)]]
    check.equal(names_of(animator), { "Base" })
end

function test.names_and_orders_are_unique_among_the_layers_that_play()
    run [[
        local twin, rival = model.animation_layer("up", { order = 1 }), model.animation_layer("other", { order = 5 })
        play("wave", LOOP, { layer = up })
        fails('another layer named "up"', play, "aim", LOOP, { layer = twin })
        fails("both have order 5", play, "aim", LOOP, { layer = rival })
        model.cancel("#model", { layer = twin })
        equal(x(), "20 20 0")
        model.cancel("#model", { layer = up })
        play("aim", LOOP, { layer = twin })
        play("run", LOOP, { layer = rival })
        equal(x(), "10 10 10")]]
end

function test.a_layer_may_have_the_name_of_the_base_or_the_component()
    run [[
        for order, name in ipairs { "Base", "model" } do
            play("wave", LOOP, { layer = model.animation_layer(name, { order = order }), offset = 0.5 })
            equal(go.get("#model", "cursor", { key = name }), 0.5)
        end
        equal(go.get("#model", "animation"), hash(""))]]
end

function test.a_definition_is_a_copy_and_plays_on_when_destroyed()
    local animator = run [[
        local options = { order = 1, bones = { "leg" } }
        local legs = model.animation_layer("legs", options)
        options.bones[1], options.weight = "hand", 0
        model.get_animator("#model"):add_layer("Own")
        play("run", LOOP)
        play("wave", LOOP, { layer = legs })
        model.destroy_animation_layer(legs)
        fails("destroyed", model.destroy_animation_layer, legs)
        fails("destroyed", play, "aim", LOOP, { layer = legs })
        fails("destroyed", model.cancel, "#model", { layer = legs })
        wait(0.25)
        equal(x(), "10 10 20")
        equal(go.get("#model", "cursor", { key = hash("legs") }), 0.25)
        model.cancel("#Own")
        equal(x(), "10 10 20")
        model.cancel("#model")
        wait(0.25)
        equal(x(), "10 10 10")
        equal(go.get("#model", "cursor"), 0.25)]]
    check.equal(names_of(animator), { "Base", "Own" })
end

function test.a_layer_removed_behind_the_scripts_back_can_be_played_again()
    run [[
        play("wave", LOOP, { layer = up })
        model.get_animator("#model"):remove_layer("up")
        fails('no layer "up"', go.get, "#model", "cursor", UP)
        play("aim", LOOP, { layer = up })
        equal(x(), "40 40 0")]]
end

function test.the_cursor_and_rate_can_be_set_before_any_clip()
    run [[
        equal(go.get("#model", "playback_rate"), 1)
        go.set("#model", "cursor", 0.5)
        go.set("#model", "playback_rate", 3)
        go.animate("#model", "cursor", ONCE, 1, go.EASING_LINEAR, 0.5)
        wait(1)
        equal(go.get("#model", "cursor"), 0)
        equal(go.get("#model", "playback_rate"), 3)
        fails("finite", go.set, "#model", "cursor", 0 / 0)
        play("run", LOOP)
        equal(go.get("#model", "playback_rate"), 1)]]
end

function test.the_cursor_and_offset_wrap_and_a_negative_rate_is_zero()
    run [[
        for given, wrapped in pairs { [0] = 0, [1] = 1, [1.25] = 0.25, [-0.25] = 0.75, [-3.5] = 0.5, [4] = 1, [-1] = 1,
            [1 + 1e-9] = 1 } do
            play("sweep", go.PLAYBACK_NONE, { offset = given })
            assert(math.abs(go.get("#model", "cursor") - wrapped) < 1e-12, given)
            play("sweep", go.PLAYBACK_NONE, { offset = 0.1 })
            go.set("#model", "cursor", given)
            assert(math.abs(go.get("#model", "cursor") - wrapped) < 1e-12, given)
        end
        play("run", LOOP, { playback_rate = -2, layer = up })
        wait(0.5)
        equal(go.get("#model", "playback_rate", UP), 0)
        equal(go.get("#model", "cursor", UP), 0)]]
end

function test.a_bone_is_a_game_object_to_read()
    run [[
        local V, quarter = vmath.vector3, math.pi / 2
        local hips, hand = model.get_go("#model", "hips"), model.get_go("#wiggler", hash("hand"))
        equal(hand, model.get_go("#model", "hand"))
        near(go.get_position(hand), V(0, 3, 0))
        near(go.get_world_position(msg.url(hand)), V(0, 3, 6))
        near(go.get_scale(hand), V(1))
        near(go.get_world_scale(hand), V(2))
        near(vmath.rotate(go.get(hips, "rotation"), V(1, 0, 0)), V(0, 1, 0))
        near(vmath.vector4(go.get_world_transform(hand) * vmath.vector4(1, 0, 0, 1)), vmath.vector4(0, 5, 6, 1))
        equal(("%.3f"):format(go.get_world_transform(hand).m23), "6.000")
        local turned = vmath.quat_rotation_z(quarter) * vmath.quat_rotation_x(quarter)
        near(vmath.rotate(go.get_world_rotation(hand), V(1, 2, 3)), V(3, 1, 2))
        near(vmath.rotate(turned, V(1, 2, 3)), V(3, 1, 2))
        local flipped = model.get_go("#model", "flipped")
        near(go.get_world_scale(flipped), V(-1, 2, 3))
        near(vmath.rotate(go.get_world_rotation(flipped), V(1, 2, 3)), V(-1, 2, -3))
        equal(go.get_parent(go.get_parent(hand)), hips)
        equal(go.get_parent(hips), go.get_id())
        equal(go.get_parent(), nil)
        equal(go.get_world_position(), V(0))
        equal(go.get_rotation("."), vmath.quat())

        play("sweep", LOOP)
        wait(0.5)
        equal(go.get(hand, "position.x"), 0.5)
        near(go.get_world_position(hand), V(0, 4, 0))
        fails("hand", model.get_go, "#model", "hnad")
        fails("read-only", go.set, hand, "position.x", 1)
        fails('no property "position.w"', go.get, hand, "position.w")
        fails("not a model", model.cancel, msg.url(nil, hand, "model"))
        fails('no game object "enemy"', go.get_position, "enemy")]]
end

function test.quaternions_blend_and_travel_in_messages()
    local _, printed = run [[
        local q = vmath.quat_rotation_y(2)
        local minus = vmath.quat(-q.x, -q.y, -q.z, -q.w)
        near(vmath.rotate(vmath.slerp(0.25, vmath.quat(), minus), vmath.vector3(0, 0, 1)),
            vmath.vector3(math.sin(0.5), 0, math.cos(0.5)))
        near(vmath.rotate(q * vmath.conj(q), vmath.vector3(1, 2, 3)), vmath.vector3(1, 2, 3))
        function on_message(_, _, message) print(message.q, message.m == vmath.matrix4()) end
        msg.post("#", "turn", { q = vmath.normalize(vmath.quat(0, 3, 0, 4)), m = vmath.matrix4() })
        wait(0)]]
    check.equal(printed, "|vmath.quat(0, 0.6, 0, 0.8) true;")
end
