-- Springs, against a bone whose resting place is worked out by hand.
local test, check = ...
local sinew = require "sinew"

local arm = sinew.parse_model [[{"asset": {"version": "2.0"}, "nodes": [
    {"name": "root", "children": [1]}, {"name": "tip", "translation": [1, 0, 0]}],
    "extensions": {"VRMC_springBone": {"springs": [{"joints": [{"node": 0, "gravityPower": 1}, {"node": 1}]}]}}}]]

local HALF = math.sqrt(0.5)

local function settled(animator)
    for _ = 1, 100 do
        animator:update(0.1)
    end
    return { animator:position("tip") }
end

function test.a_models_own_springs_are_turned_on_and_off()
    local animator = sinew.animator(arm)
    animator:set_springs(true)
    check.near(settled(animator), { HALF, -HALF, 0 })
    animator:set_springs(false)
    check.near(settled(animator), { 1, 0, 0 })
end

function test.a_chain_has_a_weight_feels_the_wind_and_meets_colliders()
    local animator = sinew.animator(arm)
    local chain = { name = "Arm", joints = { "root", "tip" }, stiffness = 4, colliders = {} }
    local wall = { type = "plane", offset = { 0, 0, 0.5 }, normal = { 0, 0, -1 } }
    animator:set_springs { chains = { chain }, colliders = { wall } }
    animator:set_wind { 0, 0, 8 }
    check.near(settled(animator), { HALF, 0, HALF })
    animator:set_spring_weight(0, "Arm")
    check.near({ animator:spring_weight("Arm"), animator:spring_weight() }, { 0, 1 })
    check.near(settled(animator), { 1, 0, 0 })
    chain.colliders = nil
    animator:set_springs { chains = { chain }, colliders = { wall } }
    animator:set_spring_weight(1, "Arm")
    check.equal(math.abs(settled(animator)[3] - 0.5) < 0.02, true)
end

function test.faults_in_springs_are_named()
    local animator = sinew.animator(arm)
    check.fails("has no springs", animator.set_wind, animator, { 1, 0, 0 })
    check.fails('"root"', animator.set_springs, animator, { { node = "rot" } })
    check.fails("from 0 to 1", animator.set_springs, animator, '[{"node": "root", "drag": 3}]')
    animator:set_springs { { node = "root" } }
    check.fails('no chain named "Arm"', animator.set_spring_weight, animator, 1, "Arm")
end
