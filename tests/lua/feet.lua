-- Feet, on a fox that stands with one of them on a step.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model "character.glb"
local ANKLE, STEP = 0.09, 0.1

local function step_on_the_left(from)
    return { from[1], from[1] > 0 and STEP or 0, from[3] }
end

local function ankles(animator)
    animator:update(0)
    return { (select(2, animator:position("Foot_L"))), (select(2, animator:position("Foot_R"))) }
end

function test.a_function_gives_the_ground()
    local animator = sinew.animator(fox)
    animator:add_feet()
    check.equal(animator:feet_count(), 2)
    animator:find_ground(step_on_the_left)
    check.near(ankles(animator), { ANKLE + STEP, ANKLE })
    local footprint = animator:footprint(1)
    check.near({ footprint.point[2], footprint.planted, footprint.normal[2] }, { STEP, 1, 1 })
    animator:set_feet_weight(0.5)
    check.equal(animator:feet_weight(), 0.5)
    check.near(ankles(animator), { ANKLE + STEP / 2, ANKLE })
end

function test.rays_are_answered_in_a_batch()
    local animator = sinew.animator(fox)
    animator:add_feet { legs = { "Foot_L", { foot = "Foot_R" } }, reach = 0.5 }
    local hits = {}
    for i, ray in ipairs(animator:feet_rays()) do
        check.near({ ray.from[2], ray.to[2] }, { 0.5, -0.5 })
        hits[i] = ray.from[1] < 0 and { point = { ray.from[1], STEP, ray.from[3] }, normal = { 0, 2, 0 } }
    end
    animator:set_ground(hits)
    check.near(ankles(animator), { ANKLE, ANKLE + STEP })
end

function test.mistakes_are_named()
    local animator = sinew.animator(fox)
    check.fails("no feet", animator.find_ground, animator, step_on_the_left)
    check.fails("Foot_L", animator.add_feet, animator, { legs = { "Fot_L" } })
    animator:add_feet {}
    check.fails("1 hits for 6 rays", animator.set_ground, animator, { false })
    check.fails("the foot", animator.footprint, animator, 3)
    check.fails("a hit's point", animator.find_ground, animator, function()
        return 0.1
    end)
    check.fails("closed", animator.find_ground, animator, function()
        animator:close()
    end)
end
