-- Chains, targets on nodes, and the place in the world.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")

function test.a_chain_reaches_within_its_limits()
    local animator = sinew.animator(fox)
    local knee = { animator:position("Shin_L") }
    local x, y, z = animator:position("Foot_L")
    local locked = { node = "Thigh_L", hinge = true, axis = { 1, 0, 0 }, min_angle = 0, max_angle = 0 }
    local target = { x, y + 0.1, z - 0.1 }
    local held = animator:add_constraint {
        type = "chain_ik", name = "held", node = "Foot_L", root = "Thigh_L", target = target, limits = { locked },
    }
    animator:evaluate()
    check.near({ animator:position("Shin_L") }, knee)
    assert(held.weight == 1 and select(3, animator:position("Foot_L")) < z - 0.05)
    held.weight = 0
    animator:add_constraint { type = "chain_ik", node = "Foot_L", root = "Thigh_L" }:set_target(target)
    animator:evaluate()
    check.near({ animator:position("Foot_L") }, target)
    check.fails("must have 4 numbers", held.set_rotation, held, { 1 })
end

function test.a_hand_follows_another_node()
    local animator = sinew.animator(fox)
    animator:add_constraint { type = "two_bone_ik", node = "Hand_L", target_node = "Chest", target = { 0.1, 0, 0.15 } }
    animator:add_own_constraints()
    animator:evaluate()
    local x, y, z = animator:position("Chest")
    check.near({ animator:position("Hand_L") }, { x + 0.1, y, z + 0.15 })
end

function test.an_animator_with_springs_keeps_its_place()
    local animator = sinew.animator(fox)
    assert(animator:world() == nil)
    animator:set_springs { { node = "Head" } }
    animator:set_world { translation = { 1, 2, 3 } }
    animator:teleport()
    check.near(animator:world().translation, { 1, 2, 3 })
    check.fails("scale of 0", animator.teleport, animator, { scale = { 1, 0, 1 } })
end
