-- The module's behaviour, against values worked out by hand.
local test, check = ...
local sinew = require "sinew"

local arm = sinew.load_model("arm.glb")
local fox = sinew.load_model("character.glb")
local BASE, WRIST = "arm_base", "arm_wrist_roll"

-- A clip of one second that moves the base and the wrist along X, from `from` to `to`.
local function slide(name, from, to, events)
    local function curve(node)
        return { node = node, channel = "translation", times = { 0, 1 }, values = { from, 0, 0, to, 0, 0 } }
    end
    return sinew.clip(arm, { name = name, curves = { curve(BASE), curve(WRIST) }, events = events })
end

local clips = {
    slide("Slide", 0, 10, { { time = 0.5, name = "half", number = 3, string = "text", json = { side = "left" } } }),
    slide("Two", 2, 2),
    slide("Six", 6, 6),
}

local function new_arm(options)
    options = options or {}
    options.clips = clips
    local animator = sinew.animator(arm, options)
    return animator, animator:layer(1)
end

local function x_of(animator, node)
    return animator:local_pose()[arm:node(node).index].translation[1]
end

local function events_of(animator, kind)
    local found = {}
    for _, event in ipairs(animator.events) do
        found[#found + 1] = event.type == kind and event or nil
    end
    return found
end

local graph = {
    parameters = {
        go = { name = "go", type = "TRIGGER", value = false },
        mix = { name = "mix", type = "FLOAT", value = 0 },
        count = { name = "count", type = "INTEGER", value = 2 },
    },
    layers = { {
        name = "Main",
        states = {
            { name = "Rest", clip = sinew.null },
            { name = "Tree", blendTree = { type = "1D", parameter = "mix", children = {
                { name = "Two", point = 0 }, { name = "Six", point = 1 } } } },
        },
        transitions = {
            { from = "START", to = "Rest", conditions = {} },
            { from = "Rest", to = "Tree",
                conditions = { { parameterName = "go", predicate = "EQUAL_TO", value = true } } },
        },
    } },
}

function test.a_model_lists_its_contents()
    check.equal(arm.clips, { "idle", "pick", "place", "inspect", "stow" })
    local wrist = arm:node(WRIST)
    check.equal(wrist.path, "arm_base/arm_column/arm_upper/arm_forearm/arm_wrist_roll")
    check.equal(arm.nodes[wrist.parent], "arm_forearm")
    check.equal(arm:node(BASE).parent, nil)
    check.equal(arm:node(wrist.index).name, WRIST)
    check.equal(arm:clip(2).name, "pick")
    check.equal(arm.warnings, {})
    check.equal(sinew.parse_model((check.read("arm.glb"))).nodes, arm.nodes)
    check.equal(sinew.load_model("arm.glb", { skip_meshes = true }).parts, {})
end

function test.errors_have_the_librarys_message_and_the_callers_line()
    local animator, base = new_arm()
    local message = check.fails('did you mean "inspect"', function() base:play_clip("inspekt") end)
    assert(message:find("module.lua:%d+: "), message)
    check.fails("missing.glb", sinew.load_model, "missing.glb")
    check.fails('did you mean "update"', function() animator:updaet(0) end)
    check.fails('did you mean "fade"', function() base:play_clip("idle", { fad = 1 }) end)
    check.fails('did you mean "additive"', function() base.blend = "additiv" end)
    check.fails('"state" of sinew.layer is read-only', function() base.state = "Idle" end)
    check.fails("with a colon", function() animator.update(0.1) end)
    check.fails("dt must be a number (got string)", function() animator:update("1") end)
    check.fails("layer must be a whole number from 1 to 1 (got 0)", function() animator:layer(0) end)
    check.fails("NUL", function() animator:layer("Base\0x") end)
    check.fails("finite", function() base.weight = 0 / 0 end)
    check.fails("must be sinew.model (got sinew.clip)", sinew.animator, clips[1])
    check.equal(base.weight, 1)
end

function test.a_masked_layer_fades_in_over_the_base()
    local animator, base = new_arm()
    base:assign("A", "Two")
    local wrist = animator:add_layer("Wrist", { weight = 0, mask = { [WRIST] = { children = true } } })
    wrist:assign("B", "Six")
    wrist:blend_to_weight(1, 2)
    animator:update(0.5)
    check.near({ wrist.weight, x_of(animator, BASE), x_of(animator, WRIST) }, { 0.25, 2, 3 })
    check.near({ wrist:influence(WRIST), wrist:influence(BASE) }, { 0.25, 0 })
    assert(animator:layer("Wrist") == wrist and animator.layers[2] == wrist)

    local mask = wrist.mask
    for _, case in ipairs { { nil, 3 }, { {}, 2 }, { '{"arm_base": {"weight": 0.5}}', 2.5 }, { sinew.null, 3 },
        { mask, 2 }, { sinew.load_mask(arm, check.write('{"arm_base": true}')), 3 },
        { sinew.mask(arm, { [BASE] = false }), 2 } } do
        wrist.mask = case[1]
        check.near(x_of(animator, BASE), case[2])
    end
    wrist.mask, wrist.weight, wrist.blend = nil, 1, "additive"
    wrist:set_reference("Slide", 0.5)
    check.near(x_of(animator, BASE), 2 + 6 - 5)
    check.equal({ wrist.blend, wrist.mask, wrist.name, wrist.states }, { "additive", nil, "Wrist", { "B" } })
end

function test.masks_start_from_the_animators_entity()
    local animator, base = new_arm { entity_name = "Robot" }
    base:play_clip("Two")
    local clone = animator:clone()
    clone:layer(1).mask = { Robot = true }
    check.near({ clone:layer(1):influence(BASE), clone:layer(1):influence(WRIST) }, { 1, 0 })
end

function test.a_bad_table_is_named_without_a_line()
    local _, base = new_arm()
    local message = check.fails("arm_wrist_rol", function() base.mask = { arm_wrist_rol = true } end)
    assert(not message:find(":1:"), message)
    check.fails(":2:", function() base.mask = '{\n"arm_wrist_rol": true}' end)
    local loop = {}
    loop.layers = loop
    check.fails("contains itself", sinew.graph, loop)
    check.fails('"time" in the graph must be plain data (got function)', sinew.graph, { time = print })
    check.fails("not a finite number", sinew.graph, { time = math.huge })
    local large = { name = ("x"):rep(17 * 2 ^ 20) }
    assert(check.fails("16 MiB", function() sinew.graph(large) end):find("^[^:]*module.lua:%d+: the graph"))
end

function test.a_graph_from_a_table_follows_its_parameters()
    local animator, main = new_arm { graph = graph }
    check.equal(animator.parameters, { "count", "go", "mix" })
    animator:update(0)
    check.equal(main.state, "Rest")
    animator:set("mix", 0.25)
    animator:trigger("go")
    check.equal({ animator:get("go"), animator:get("count") }, { true, 2 })
    animator:update(0)
    check.equal({ main.state, main.previous_state, animator:get("go") }, { "Tree", "Rest", false })
    check.equal(events_of(animator, "entered")[1].state, "Tree")
    check.near(x_of(animator, BASE), 3)
    check.equal(main:child_weights("Tree"), { { name = "Two", weight = 0.75 }, { name = "Six", weight = 0.25 } })
    check.equal(main.playing[2], { clip = "Six", time = 0, weight = 0.25 })
    check.fails("mix must be a number", animator.set, animator, "mix", true)
    animator:trigger("go", { single_frame = true })
    animator:update(0)
    check.equal(animator:get("go"), false)
end

function test.graphs_load_from_files_and_text_with_their_warnings()
    local from_file = sinew.animator(fox, { graph = sinew.load_graph("character.graph.json", { model = fox }) })
    local from_text = sinew.animator(fox, { graph = check.read("character.graph.json") })
    check.equal(from_file:save(), from_text:save())
    local lost = { layers = { { name = "L", states = { { name = "A" }, { name = "Lost" } },
        transitions = { { from = "START", to = "A" } } } } }
    assert(table.concat(sinew.graph(lost).warnings):find("Lost"))
end

function test.a_layer_object_follows_its_name_into_a_new_graph()
    local animator, base = new_arm()
    local main = animator:add_layer("Main", { weight = 0.5 })
    animator:set_graph(graph)
    check.equal({ main.states, animator:layer(1) == main }, { { "Rest", "Tree" }, true })
    check.fails('"Base"', function() return base.weight end)
end

function test.states_fade_pause_and_reset()
    local animator, base = new_arm()
    base:assign("A", "Two")
    base:assign("B", "Slide", { speed = 0.5, loop = false })
    animator:update(0)
    base:transition("B", { fade = 1, offset = 0.2 })
    animator.speed = 2
    animator:update(0.25)
    check.near({ base.fade, base.progress, base.time, base.duration }, { 0.5, 0.45, 0.45, 1 })
    check.near(x_of(animator, BASE), 3.25)
    base.paused = true
    animator:update(1)
    check.near(base.progress, 0.45)
    base:play("A")
    check.equal({ base.paused, base.state, animator.speed, animator.paused }, { false, "A", 2, false })
    base:reset()
    check.equal(base.state, "START")
end

function test.a_clip_reports_its_events_and_its_end()
    local animator, base = new_arm()
    base:play_clip("Slide", { playback = "once_backward", rate = 2 })
    animator:update(1)
    check.equal(events_of(animator, "clip"), { { type = "clip", layer = "Base", state = "Slide", clip = "Slide",
        time = 0.25, weight = 1, name = "half", number = 3, string = "text", json = '{"side":"left"}' } })
    check.near(events_of(animator, "finished")[1].time, 0.5)
    base.cursor = 0.3
    check.near({ x_of(animator, BASE), base.rate }, { 3, 2 })

    animator:set_clip(clips[1]:with_events { { time = 0.1, name = "early" } })
    base:play_clip("Slide")
    animator:update(0.2)
    check.equal({ events_of(animator, "clip")[1].name, animator.events_overflowed }, { "early", false })
    animator:update(1000)
    assert(animator.events_overflowed)
    check.equal(clips[1].events[1].name, "half")
end

function test.a_one_shot_plays_over_the_state()
    local animator, base = new_arm()
    base:play_clip("Two")
    base:play_one_shot("Six", { fade_in = 0.4 })
    animator:update(0.1)
    check.near(x_of(animator, BASE), 3)
    check.equal(base.one_shot, "Six")
    base:stop_one_shot()
    animator:update(0.1)
    check.equal(base.one_shot, nil)
end

function test.matrices_come_in_every_layout()
    local animator, base = new_arm()
    base:play_clip("Six")
    animator:update(0)
    check.near({ animator:position(BASE) }, { 6, 0, 0 })
    local at = { rows_3x4 = 4, columns_3x4 = 10, rows_4x4 = 4, columns_4x4 = 13 }
    for layout, index in pairs(at) do
        local matrix = animator:matrix(BASE, layout)
        check.near({ matrix[index], #matrix }, { 6, layout:find("4x4") and 16 or 12 })
    end
    check.equal(animator:matrix(BASE), animator:matrix(BASE, "columns_4x4"))
    check.fails("there is no skin", animator.palette, animator)
end

function test.palettes_vertices_and_bounds_move_with_the_root()
    local up = sinew.clip(fox, { name = "Up", curves = {
        { node = "Root", channel = "translation", times = { 0 }, values = { 0, 5, 0 } } } })
    local animator = sinew.animator(fox, { clips = { up } })
    local before, normals = animator:vertices(1)
    animator:layer(1):play_clip("Up")
    animator:update(0)
    local palette, after = animator:palette(1), animator:vertices(1)
    check.near({ #palette, palette[1], palette[14], #normals }, { 16 * #fox.skins[1].joints, 1, 5, #before })
    check.equal({ #animator:palette_bytes(1, "rows_3x4"), #before }, { 3 * #palette, 3 * fox.parts[1].vertex_count })
    local low, high = animator:bounds()
    for i = 2, #after, 3 do
        check.near(after[i], before[i] + 5)
        assert(low[2] > 4 and low[2] <= after[i] and after[i] <= high[2])
    end
end

function test.morph_weights_are_overridden_and_released()
    local animator = sinew.animator(sinew.load_model("shape.glb"))
    animator:override_weights { 0.5, 1 }
    animator:override_target("arm_2", 0, { blend = 0.25, node = "Shape" })
    animator:evaluate()
    check.near(animator:weights("Shape"), { 0.5, 0.75, 0, 0, 0, 0, 0, 0 })
    animator:override_weights(nil)
    animator:override_target("arm_2", nil)
    animator:evaluate()
    check.near(animator:weights(), { 0, 0, 0, 0, 0, 0, 0, 0 })
    check.fails("weights[2] must be a number", animator.override_weights, animator, { 1, "x" })
    check.fails("must be a list", animator.override_weights, animator, { arm_1 = 1 })
end

function test.constraints_reach_their_targets()
    local animator = sinew.animator(fox)
    local x, y, z = animator:position("Foot_L")
    local foot = animator:add_constraint { type = "two_bone_ik", node = "Foot_L", name = "foot" }
    foot:set_pole { x, y, 5 }
    animator:constraint("foot"):set_target { x, y + 0.1, z }
    animator:add_constraint { type = "set_model", node = "Head" }:set_transform { translation = { 1, 2, 3 } }
    animator:evaluate()
    check.near({ animator:position("Foot_L") }, { x, y + 0.1, z })
    check.near({ animator:position("Head") }, { 1, 2, 3 })
    assert(select(3, animator:position("Shin_L")) > z)
    check.fails("must have 3 numbers (got 2)", foot.set_target, foot, { 1, 2 })
end

function test.root_motion_leaves_the_pose()
    local animator, base = new_arm()
    animator:set_root_motion(BASE, { x = true })
    base:play_clip("Slide")
    animator:advance(1.5)
    check.near({ animator:root_motion() }, { 15, 0, 0, 0 })
    animator:evaluate()
    check.near({ animator:position(BASE) }, { 0, 0, 0 })
end

function test.detail_leaves_other_nodes_at_rest()
    local animator, base = new_arm()
    local rest = animator:position(WRIST)
    base:play_clip("Six")
    animator:set_detail({ [BASE] = true }, { rigid = true })
    animator:update(0)
    check.near(animator:position(WRIST), rest + 6)
end

function test.attachments_follow()
    local animator, base = new_arm()
    local prop = animator:attach(arm, BASE, { translation = { 0, 1, 0 } })
    local twin = animator:wear(arm, { renames = {} })
    base:play_clip("Six")
    animator:update(0)
    prop:update()
    twin:update()
    check.near({ prop:position(BASE) }, { 6, 1, 0 })
    check.near(twin:matrix(WRIST), animator:matrix(WRIST))
end

function test.a_clip_binds_through_a_name_map()
    local bound = clips[3]:bind(fox, { renames = { [BASE] = "Root" } })
    assert(table.concat(bound.warnings):find(WRIST))
    local animator = sinew.animator(fox, { clips = { bound } })
    animator:layer(1):play_clip("Six")
    animator:update(0)
    check.near({ animator:position("Root") }, { 6, 0, 0 })
end

function test.a_snapshot_rolls_back()
    local animator, base = new_arm()
    base:play_clip("Slide")
    animator:update(0.25)
    local snapshot = animator:save()
    animator:update(0.5)
    check.fails("snapshot", animator.restore, animator, snapshot:sub(2))
    check.near(animator:position(BASE), 7.5)
    animator:restore(snapshot)
    check.near(animator:position(BASE), 2.5)
end

function test.layer_objects_stay_right_when_layers_move_or_go()
    local animator, base = new_arm()
    local middle, top = animator:add_layer("Middle"), animator:add_layer("Top", { weight = 0.5 })
    base:play_clip("Two")
    middle:play_clip("Six")
    top:play_clip("Slide", { playback = "once_forward" })
    animator:update(1)
    check.near(x_of(animator, BASE), 8)
    animator:remove_layer(middle)
    check.equal({ top.index, top.weight, top.removed, middle.removed, middle.name }, { 2, 0.5, false, true, "Middle" })
    check.equal(events_of(animator, "finished")[1].layer, "Top")
    check.near(x_of(animator, BASE), 6)
    assert(animator:add_layer("Middle") ~= middle)
    check.fails('the layer "Middle" has been removed', middle.play_clip, middle, "Two")
    check.fails("has been removed", animator.remove_layer, animator, middle)
    check.fails("another animator", animator.remove_layer, animator:clone(), top)

    top.index = 1
    check.equal({ animator:layer(1) == top, base.index }, { true, 2 })
    check.near(x_of(animator, BASE), 2)
    animator:remove_layer("Middle")
    animator:remove_layer(2)
    check.fails("layer", animator.remove_layer, animator, top)
    check.equal({ base.removed, top.removed, #animator.layers }, { true, false, 1 })
end

function test.an_update_explains_its_transitions()
    local animator = new_arm { graph = {
        parameters = { go = { name = "go", type = "FLOAT", value = 2 } },
        layers = { { name = "Only", states = { { name = "Slide" }, { name = "Two" }, { name = "Six" } }, transitions = {
            { from = "START", to = "Slide" },
            { from = "Slide", to = "Two",
                conditions = { { parameterName = "go", predicate = "LESS_THAN", value = 1 } } },
            { from = "Slide", to = "Six", exitTime = 0.5 } } } } } }
    animator:update(0)
    local decisions = animator:explain(0.25)
    check.equal({ #decisions, decisions[1].layer, decisions[1].from, decisions[1].to }, { 2, "Only", "Slide", "Two" })
    check.equal({ decisions[1].verdict, decisions[1].parameter, decisions[1].value }, { "condition", "go", 2 })
    check.equal(decisions[2].verdict, "waiting")
    check.near(animator:position(BASE), 2.5)
    animator:set("go", 0)
    check.equal({ animator:explain(0.1)[1].verdict, animator:layer(1).state }, { "taken", "Two" })
end

function test.a_part_is_visible_as_its_node_says()
    local text = [[{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_node_visibility"],
        "nodes": [{"mesh": 0}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}]}]]
    local animator = sinew.animator(sinew.parse_model(text))
    check.equal({ animator:visible(1), animator:visible(2) }, { true, false })
end

function test.a_crowd_updates_on_threads()
    local first, base = new_arm()
    base:play_clip("Slide")
    local crowd = {}
    for i = 1, 200 do
        crowd[i] = first:clone()
        crowd[i]:layer(1).cursor = i / 1000
    end
    sinew.advance_crowd(crowd, 0.25)
    sinew.update_crowd(crowd, 0.25, sinew.pool(2))
    for i = 1, 200 do
        check.near(crowd[i]:position(BASE), 5 + i / 100)
    end
    check.fails("animator 3 is in the crowd twice", sinew.update_crowd, { first, crowd[1], first }, 0)
    sinew.update_crowd({ first, crowd[1] }, 0)
    sinew.update_crowd({}, 0)
end

function test.the_manuals_programs_run()
    for _, code in ipairs(check.manual_blocks(true)) do
        assert(loadfile(check.write("local print = tostring " .. code)))()
    end
end
