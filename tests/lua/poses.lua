-- Poses without an animator, and as a layer's input, against values worked out by hand.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")
local chain = sinew.parse_model [[{"asset": {"version": "2.0"}, "nodes": [
    {"name": "root", "children": [1]}, {"name": "tip", "translation": [0, 1, 0]}]}]]

local HALF = math.sqrt(0.5)

-- In a second the root goes 4 along X, and turns a quarter about Z.
local swing = sinew.clip(chain, { name = "Swing", curves = {
    { node = "root", channel = "translation", times = { 0, 1 }, values = { 0, 0, 0, 4, 0, 0 } },
    { node = "root", channel = "rotation", times = { 0, 1 }, values = { 0, 0, 0, 1, 0, 0, HALF, HALF } } } })

local function swung(time)
    local pose = sinew.pose(chain)
    pose:sample(swing, time)
    return pose
end

-- An animator at the end of the swing, under a layer that plays the host's pose.
local function driven()
    local animator = sinew.animator(chain, { clips = { swing } })
    animator:layer(1):play_clip("Swing", { playback = "once_forward", offset = 1 })
    local layer = animator:add_layer("Host")
    layer:assign_pose("Live")
    return layer, function()
        animator:update(0)
        return { animator:position("tip") }
    end
end

function test.a_sample_is_read_in_both_spaces_after_each_change()
    local pose = swung(1)
    check.near({ { pose:rotation("root") }, { pose:translation(2) } }, { { 0, 0, HALF, HALF }, { 0, 1, 0 } })
    check.near({ pose:position("tip") }, { 3, 0, 0 })
    pose:set_scale("root", 2, 2, 2)
    check.near({ pose:position("tip") }, { 2, 0, 0 })
    pose:set_rotation("root", 3, 0, 0, 0)
    pose:set_translation("tip", 0, 2, 0)
    check.near({ pose:position("tip") }, { 4, -4, 0 })
    pose:reset()
    check.near({ pose:position("tip") }, { 0, 1, 0 })
    check.fails("must be a number", pose.set_translation, pose, "tip", 1, 2)
    check.fails("rig", pose.sample, pose, fox:clip(1), 0)
end

function test.poses_blend_as_layers_do()
    local animator, pose, upper = sinew.animator(fox), sinew.pose(fox), sinew.pose(fox, { simd = "scalar" })
    local mask = { UpperArm_R = { children = true } }
    animator:layer(1):play_clip("Walk")
    local layer = animator:add_layer("Upper", { weight = 0.5, mask = mask })
    layer:play_clip("Run")
    animator:update(0.3)
    upper:sample(fox:clip("Run"), 0.3)
    for _, blend in ipairs { "overwrite", "additive" } do
        layer.blend = blend
        animator:evaluate()
        pose:sample(fox:clip("Walk"), 0.3)
        pose:blend(upper, 0.5, mask, blend)
        check.near(pose:palette(), animator:palette())
    end
end

function test.weights_and_properties_are_set_in_a_pose()
    local pose = sinew.pose(fox)
    pose:set_weight("Face", "frown", 0.5)
    check.near(pose:weights("Face"), { 0, 0, 0.5, 0, 0, 0 })
    check.fails("there is no target", pose.set_weight, pose, "Head", 1, 1)
    local lit = sinew.parse_model [[{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_node_visibility"],
        "nodes": [{"extensions": {"KHR_node_visibility": {"visible": false}}}]}]]
    pose = sinew.pose(lit)
    pose:set_property(lit.properties[1], { 0.25 })
    check.equal(pose:property(lit.properties[1]), { 0.25 })
end

function test.a_pose_comes_back_from_model_space()
    local source, pose = swung(1), sinew.pose(chain)
    for _, layout in ipairs { "rows_3x4", "columns_3x4", "rows_4x4", "columns_4x4" } do
        local matrices = source:matrix(1, layout)
        for _, number in ipairs(source:matrix(2, layout)) do
            matrices[#matrices + 1] = number
        end
        pose:reset()
        pose:from_model(matrices, layout)
        check.near({ { pose:rotation(1) }, { pose:translation(2) } }, { { 0, 0, HALF, HALF }, { 0, 1, 0 } })
    end
    pose:from_model(sinew.animator(chain))
    check.near({ pose:position("tip") }, { 0, 1, 0 })
    check.fails("must have 32 numbers", pose.from_model, pose, { 1 })
end

function test.velocity_and_root_motion_need_no_animator()
    local turn = math.pi / 2
    check.near({ swing:velocity("tip", 0) }, { 4 - turn, 0, 0, 0, 0, turn })
    check.near({ swung(1):velocity("tip", swung(0), 0.5) }, { 6, -2, 0, 0, 0, 2 * turn })
    check.near({ swing:root_motion("root", 0.25, { x = true }) }, { 1, 0, 0, 0 })
end

function test.a_layer_plays_the_parts_that_it_is_given()
    local layer, tip = driven()
    check.near(tip(), { 3, 0, 0 })
    layer:set_pose { nodes = { root = { translation = { 0, 0, 8 } } } }
    check.near(tip(), { -1, 0, 8 })
    layer.weight = 0.5
    check.near(tip(), { 1, 0, 4 })
    layer.weight = 1
    layer:set_pose { nodes = { { translation = { 0, 0, 8 } }, tip = { scale = { 2, 2, 2 } } } }
    check.near(tip(), { -1, 0, 8 })
    layer:set_pose { nodes = { tip = { translation = { 7, 8, 9 } } }, model_space = true }
    check.near(tip(), { 7, 8, 9 })
    layer:set_pose { nodes = { { scale = { 1, 1, 1 } }, tip = { translation = { 4, 5, 6 } } }, model_space = true }
    check.near(tip(), { 4, 5, 6 })
    layer:set_pose(swung(0))
    check.near(tip(), { 0, 1, 0 })
    layer:set_pose(nil)
    check.near(tip(), { 3, 0, 0 })
end

function test.a_transform_in_model_space_goes_back_in_as_it_came_out()
    local layer, tip = driven()
    local pose = swung(0.5)
    layer:set_pose { nodes = { root = pose:transform("root") }, model_space = true }
    check.near(pose:transform("tip").translation, { pose:position("tip") })
    check.near(tip(), { pose:position("tip") })
end

function test.a_layer_plays_weights_by_name_or_in_order()
    local animator = sinew.animator(fox)
    local layer = animator:layer(1)
    layer:assign_pose("Live")
    layer:set_pose { weights = { smile = 0.5, oo = 1 } }
    animator:update(0)
    check.near(animator:weights(), { 0, 0.5, 0, 0, 0, 1 })
    layer:set_pose { weights = { 0.25, 0.75 } }
    animator:update(0)
    check.near(animator:weights(), { 0.25, 0.75, 0, 0, 0, 0 })
    check.fails('"smile"', layer.set_pose, layer, { weights = { smil = 1 } })
    check.fails("only names", layer.set_pose, layer, { weights = { 1, smile = 1 } })
end

function test.a_bad_pose_leaves_the_last_one()
    local layer, tip = driven()
    local up = { translation = { 0, 0, 8 } }
    layer:set_pose { nodes = { root = up } }
    for words, pose in pairs { ['did you mean "nodes"'] = { node = {} }, ["toe"] = { nodes = { toe = up } },
        ["needs a translation"] = { nodes = { tip = {} } }, ["another model"] = sinew.pose(fox),
        ["finite"] = { nodes = { root = { translation = { 0, 0 / 0, 0 } } } } } do
        check.fails(words, layer.set_pose, layer, pose)
    end
    check.near(tip(), { -1, 0, 8 })
end

function test.a_frame_makes_no_garbage()
    local animator, pose, other = sinew.animator(fox), sinew.pose(fox), sinew.pose(fox)
    local layer, clip, mask = animator:layer(1), fox:clip("Walk"), sinew.mask(fox, { Head = true })
    local tracked = { nodes = { Head = { rotation = { 0, 0, 0, 1 } } }, weights = { smile = 1 } }
    layer:assign_pose("Live")
    local function frame()
        other:sample(clip, 0.5)
        pose:from_model(animator)
        pose:blend(other, 0.5, mask, "additive")
        pose:blend(other, 0.5)
        pose:set_translation("Head", pose:position("Head"))
        pose:velocity("Head", other, 0.1)
        layer:set_pose(pose)
        layer:set_pose(tracked)
        animator:update(0.1)
    end
    local _ = jit and jit.off(true, true) -- its traces count as memory
    collectgarbage("stop")
    frame()
    local before = collectgarbage("count")
    for _ = 1, 20 do
        frame()
    end
    local grown = collectgarbage("count") - before
    collectgarbage("restart")
    check.equal(grown, 0)
end
