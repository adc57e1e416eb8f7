-- Expressions, correctives and the gaze.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")
local face = {
    expressions = { grin = { targets = { smile = 1, aa = 0.5 } }, lookLeft = { targets = { ee = 1 } } },
    correctives = { { target = "blink", weight = 0.5, drivers = { { target = "smile" } } } },
    gaze = { type = "expression", outer = { 90, 1 } },
}

local function weights(animator)
    animator:evaluate()
    return animator:weights("Face")
end

function test.an_expression_moves_its_targets_and_their_correctives()
    local animator = sinew.animator(fox)
    animator:add_face(face)
    check.equal(#animator.expressions, 2)
    animator:set_expression("grin", 0.5)
    check.equal(animator:expression("grin"), 0.5)
    local now = weights(animator)
    check.equal(table.concat({ now[1], now[2], now[4] }, " "), "0.25 0.5 0.25")
end

function test.a_layer_drives_an_expression_of_a_model_that_was_loaded_for_it()
    local graph = {
        parameters = { glee = { type = "FLOAT", value = 0.5 } },
        layers = { { name = "Face", targets = { grin = "glee" } } },
        expressions = face.expressions,
    }
    check.fails('"grin"', sinew.animator, fox, { graph = graph })
    local animator = sinew.animator(sinew.load_model("character.glb", { faces = { graph } }), { graph = graph })
    check.equal(weights(animator)[2], 0.5)
end

function test.the_gaze_follows_a_point_until_it_is_let_go()
    local animator = sinew.animator(fox)
    animator:add_face(face)
    animator:set_gaze({ 1000, 1, 1000 })
    check.equal(math.abs(weights(animator)[5] - 0.5) < 0.001, true)
    animator:set_gaze(nil)
    check.equal(weights(animator)[5], 0)
end

function test.faults_are_named_and_change_nothing()
    local animator = sinew.animator(fox)
    local misspelt = { expressions = { grin = { targets = { smlie = 1 } } } }
    check.fails('did you mean "smile"', animator.add_face, animator, misspelt)
    check.fails('did you mean "expressions"', animator.add_face, animator, { expresions = {} })
    check.equal(#animator.expressions, 0)
    check.fails("no expression named", animator.set_expression, animator, "grin", 1)
    check.fails("no gaze", animator.set_gaze, animator, { 0, 1, 1 })
end
