-- Humanoid maps: read, corrected, saved, and used as paths.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")

function test.a_model_has_its_map()
    check.equal(fox.nodes[fox.humanoid.roles.leftHand], "Hand_L")
    check.equal(fox:node("@head").name, "Head")
    check.equal(next(fox.humanoid.doubts), nil)
    check.equal(sinew.load_model("sword.glb").humanoid.reason, "it has too few nodes for two arms and two legs")
end

function test.a_map_is_corrected_and_saved()
    local corrected = fox:with_humanoid { neck = false, jaw = "Ear_L", leftHand = fox:node("Grip_L").index }
    for _, model in ipairs { corrected, fox:with_humanoid(corrected:humanoid_json()) } do
        check.equal(model.humanoid.roles.neck, nil)
        check.equal(model:node("@jaw").name, "Ear_L")
        check.equal(model:node("@leftHand").name, "Grip_L")
    end
    check.equal(fox:node("@neck").name, "Neck")
end

function test.faults_are_named()
    check.fails("leftHand", fox.with_humanoid, fox, { lefthand = "Hand_L" })
    check.fails("is both", fox.with_humanoid, fox, { neck = "Neck", head = "Neck" })
    check.fails("no node matches", fox.with_humanoid, fox, '{"head": "Nose"}')
end
