-- Cooking a model, and playing the result.
local test, check = ...
local sinew = require "sinew"

local function head(animator)
    return { animator:position("Head") }
end

function test.a_cooked_model_brings_its_graph()
    local model = sinew.load_model("character.glb", { keep_images = true })
    local steps = { { time = 0, name = "left" }, { time = 0.25, name = "right" } }
    local options = {
        graph = sinew.load_graph("character.graph.json"),
        clips = { model:clip("Walk"):with_events(steps), model:clip("Run"):with_events(steps) },
    }
    local bytes, report = sinew.cook(model, { animator = options, pool = sinew.pool(2) })
    local drawn = report.mesh_bytes + report.image_bytes
    check.equal(#bytes, report.rig_bytes + report.graph_bytes + report.clip_bytes + drawn)
    check.equal(report.clips[1].name, model.clips[1])
    assert(report.clips[1].error <= 1e-4 and report.clips[1].bytes < report.clips[1].source_bytes)

    local original, cooked = sinew.animator(model, options), sinew.animator(sinew.parse_model(bytes))
    original:set("speed", 1.2)
    original:update(0.4)
    cooked:restore(original:save())
    original:update(0.3)
    cooked:update(0.3)
    for i, expected in ipairs(head(original)) do
        assert(math.abs(head(cooked)[i] - expected) < 3e-4)
    end
end

function test.cooking_takes_bounds_and_says_what_is_wrong()
    local model = sinew.load_model("arm.glb")
    local fine = sinew.cook(model, { skip_meshes = true, shell = "skin" })
    assert(#sinew.cook(model, { skip_meshes = true, shell = "skin", error = 0.01 }) < #fine)
    assert(sinew.cook(model, { smallest = true }) ~= sinew.cook(model, { quickest = true }))
    check.fails("not both", sinew.cook, model, { smallest = true, quickest = true })
    check.fails("shell", sinew.cook, model, { shell = "bone" })
    check.fails("cut short", sinew.parse_model, fine:sub(1, 100))
end
