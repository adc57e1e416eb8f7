-- Reasons and recordings.
local test, check = ...
local sinew = require "sinew"

local function fighter()
    local graph = check.read(check.root .. "/tests/support/fighter.graph.json")
    local animator = sinew.animator(sinew.load_model "character.glb", { graph = graph })
    animator:update(0)
    return animator
end

function test.a_layer_says_why_and_decisions_have_the_same_words()
    local animator = fighter()
    local layer = animator:layer(1)
    check.equal(layer:why "Hurt", '"ANY" to "Hurt": it needs hit == true, and hit is false')
    animator:set("hit", true)
    local function about_hurt(decisions)
        for _, decision in ipairs(decisions) do
            if decision.to == "Hurt" then
                return { decision.verdict, decision.reason }
            end
        end
    end
    local reason = "it is the first candidate that is open"
    check.equal(about_hurt(animator:inspect()), { "ready", reason .. ", so the next update takes it" })
    check.equal(layer.state, "Idle")
    check.equal(about_hurt(animator:explain(0.1)), { "taken", reason })
    check.fails("the state", layer.why, layer)
end

function test.a_recording_gives_its_take_and_its_model()
    local animator = fighter()
    local recording = animator:record { model = "game.sinew", keys = { skipUnknown = true } }
    animator:set("speed", 0.75)
    animator:update(0.25)
    check.equal(recording.frame_count, 1)
    check.equal(recording.fault, nil)
    local take = recording:take()
    assert(take:find('{"do": "set", "parameter": "speed", "value": 0.75},\n    {"do": "update", "dt": 0.25}', 1, true))
    assert(take:find('"skipUnknown": true', 1, true))
    recording:stop()
    sinew.animator(sinew.parse_model(recording:cook())):restore(animator:save())
    animator:update(1)
    check.equal(recording:take(), take)
end

function test.a_recording_that_has_stopped_by_itself_says_so()
    local animator = fighter()
    local recording = animator:record { model = "game.sinew", limit = 8000 }
    check.fails("already", animator.record, animator, { model = "other.sinew" })
    for _ = 1, 400 do
        animator:update(0.125)
    end
    check.fails("limit of 8000 bytes", recording.take, recording)
    check.fails(recording.fault, recording.take, recording)
    assert(#recording:take { partial = true } > 7900)
    animator:close()
    assert(recording.frame_count > 0)
end
