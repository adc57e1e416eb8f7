-- Garbage collection and misuse. These tests fail by crashing, or under the sanitizers, as well as by their checks.
local test, check = ...
local sinew = require "sinew"
local unpack = table.unpack or unpack

local fox = sinew.load_model("character.glb")
local graph = sinew.load_graph("character.graph.json")

local function on_collection(body)
    if newproxy then
        getmetatable(newproxy(true)).__gc = body
    else
        setmetatable({}, { __gc = body })
    end
end

function test.an_object_keeps_what_it_needs_alive()
    local layer = sinew.animator(sinew.load_model("arm.glb")):add_layer("Top")
    local prop = sinew.animator(fox):attach(sinew.load_model("sword.glb"), "Grip_L")
    collectgarbage()
    collectgarbage()
    layer:play_clip("pick")
    prop:update()
    check.equal({ layer.state, #prop:matrix(1) }, { "pick", 16 })
end

function test.what_nothing_uses_is_collected()
    local watched = setmetatable({}, { __mode = "k" })
    watched[sinew.animator(fox):layer(1)] = true
    for _ = 1, 3 do
        collectgarbage()
    end
    check.equal(next(watched), nil)
end

function test.a_closed_object_says_so()
    local model = sinew.load_model("arm.glb")
    local animator = sinew.animator(model)
    local layer, prop = animator:layer(1), animator:attach(model, "arm_base")
    model:close()
    check.fails("this sinew.model is closed", sinew.animator, model)
    check.equal(animator.model.clips[1], "idle")
    animator:close()
    animator:close()
    check.fails("closed", animator.update, animator, 0)
    check.fails("closed", layer.reset, layer)
    check.fails("closed", prop.update, prop)
    check.fails("closed", sinew.update_crowd, { animator }, 0)
end

-- Calls most of the module on an animator.
local function exercise(animator)
    local layer = animator:add_layer("Extra", { mask = { Chest = { children = true } } })
    layer:assign("Wave", "Wave")
    animator:set_clip(fox:clip("Walk"):with_events { { time = 0, name = "step", json = { foot = 1 } } })
    animator:set("speed", 0.7)
    animator:update(0.1)
    animator:restore(animator:save())
    animator:explain(1)
    local pose, top = sinew.pose(fox), animator:add_layer("Host")
    pose:sample(animator:clip("Wave"), 0.5)
    pose:blend(sinew.pose(fox), 0.5, { Head = true })
    pose:from_model(animator)
    top:assign_pose("Live")
    top:set_pose(pose)
    top:set_pose { nodes = animator:local_pose(), weights = { smile = 1 } }
    top.index = 1
    animator:remove_layer(top)
    return animator.events, animator.layers, animator.clips, animator.parameters, layer.playing, layer.states,
        layer.mask, animator:layer(1):child_weights(animator:layer(1).state), animator:weights(), animator:palette(),
        animator:attach(fox, "Head"):matrix(1), animator:clone(), animator.model:node("Face"), animator:bounds()
end

function test.a_finalizer_may_close_or_edit_an_animator_in_use()
    local interrupted = 0
    for _, mischief in ipairs { "close", "set_graph" } do
        for delay = 1, 150, 3 do
            local animator, left = sinew.animator(fox, { graph = graph }), delay
            local function count_down()
                left = left - 1
                if left == 0 then
                    animator[mischief](animator, { layers = { { name = "Other", states = {}, transitions = {} } } })
                elseif left > 0 then
                    on_collection(count_down)
                end
            end
            on_collection(count_down)
            local pause, step = collectgarbage("setpause", 0), collectgarbage("setstepmul", 1000)
            collectgarbage()
            local succeeded, message = pcall(exercise, animator)
            collectgarbage("setpause", pause)
            collectgarbage("setstepmul", step)
            left = -1
            interrupted = interrupted + (succeeded and 0 or 1)
            assert(succeeded or type(message) == "string")
        end
    end
    assert(interrupted > 0, "no finalizer ran in time to test anything")
end

if host then
    function test.memory_may_run_out_at_any_allocation()
        local function body()
            exercise(sinew.animator(fox, { graph = graph }))
        end
        local count = 0
        while not host.starve(count, body) do
            count = count + 1
        end
        assert(count > 100)
    end

    function test.memory_may_run_out_while_clips_are_edited_and_written()
        local sword = sinew.load_model("sword.glb")
        local function body()
            local clip = fox:clip("Wave"):trim(0, 0.1):keep_curves { Hand_R = true }
            clip = clip:add_curves(clip:curves()):close_loop():bind(fox, { name = "Short" })
            local twin = sinew.animator(sword):attach(sword, sword.nodes[1])
            sinew.write_model(sword, { clips = {}, attachments = { twin } })
            return clip
        end
        local count = 0
        while not host.starve(count, body) do
            count = count + 1
        end
        assert(count > 30)
    end
end

local members = [[load_model parse_model load_graph graph load_mask mask clip animator update_crowd advance_crowd
    node with_events bind set_graph set_clip add_layer layer add_constraint constraint get set trigger update advance
    evaluate reset local_pose set_detail set_root_motion root_motion override_weights override_target save restore clone
    attach wear matrix position weights property palette palette_bytes vertices bounds blend_to_weight set_reference
    influence assign transition play child_weights play_clip play_one_shot stop_one_shot set_target set_pole
    set_transform weight blend paused rate cursor speed events playing states skins parts index removed remove_layer
    pose sample from_model translation rotation scale set_translation set_rotation set_scale set_weight set_property
    velocity assign_pose set_pose curves rename trim change_speed resample add_curves drop_curves keep_curves close_loop
    in_place alias write_model transform]]

function test.any_arguments_give_a_result_or_a_message()
    local animator, closed = sinew.animator(fox, { graph = graph }), sinew.animator(fox)
    closed:close()
    local host_layer = sinew.animator(fox):layer(1)
    host_layer:assign_pose("Live")
    local objects = { sinew, fox, graph, animator, animator:layer(2), fox:clip(1), sinew.mask(fox, {}), closed,
        animator:add_constraint { type = "look_at", node = "Head" }, animator:attach(fox, "Head"), sinew.pool(1),
        sinew.pose(fox), host_layer }
    local values = { 0, 1, 2, -1, 0.5, 2 ^ 31, 1e300, 0 / 0, true, false, "", "Head", "Walk", "speed", "Aim", "blink",
        "{}", "a\0b", {}, { 1, 2, 3 }, { {} }, { Head = true }, { [true] = 1 }, { fade = 1 }, { animator }, sinew.null,
        { nodes = { Head = { scale = { 1, 2, 3 } } } }, { weights = { 1, blink = 1 } }, { nodes = { 1 } },
        print, io.stdout, unpack(objects) }
    local seed, successes = 1, 0
    local function pick(list, spare)
        seed = seed * 16807 % 2147483647
        return list[seed % (#list + spare) + 1]
    end
    local function attempt(...)
        local succeeded, message = pcall(...)
        successes = successes + (succeeded and 1 or 0)
        assert(succeeded or type(message) == "string")
    end
    for name in members:gmatch("%S+") do
        for _, object in ipairs(objects) do
            local found, member = pcall(function() return object[name] end)
            for _ = 1, found and 150 or 0 do
                local arguments = { pick({ object, object, object, pick(values, 0) }, 0), pick(values, 3),
                    pick(values, 20), pick(values, 40) }
                if type(member) == "function" then
                    attempt(member, unpack(arguments, 1, pick({ 1, 2, 3, 4 }, 0)))
                elseif object ~= sinew then
                    attempt(function() object[name] = arguments[2] end)
                end
            end
        end
    end
    assert(successes > 500)
end
