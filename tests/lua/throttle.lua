-- Crowds on a budget, beside a twin that is updated in every frame.
local test, check = ...
local sinew = require "sinew"

local model = sinew.load_model "character.glb"

local function walkers()
    local first = sinew.animator(model, { graph = sinew.load_graph "character.graph.json" })
    first:set("speed", 0.7)
    return { first, first:clone(), first:clone(), first:clone() }, first:clone()
end

function test.members_are_posed_by_their_importances()
    local crowd, twin = walkers()
    local throttle = sinew.throttle(model, 4)
    for _ = 1, 10 do
        throttle:update(crowd, { 1, 0.5, 0.25, 0 }, 1 / 60, sinew.pool(2))
        twin:update(1 / 60)
    end
    check.equal({ throttle:interval(1), throttle:interval(3), throttle:interval(4) }, { 1, 4, 0 })
    check.near(crowd[1]:matrix "Foot_L", twin:matrix "Foot_L")
    check.equal(crowd[4]:save(), twin:save())
    throttle:cut(3)
    throttle:update({ crowd[1], false, crowd[3] }, { 1, 1, 0.25 }, 0)
    check.near(crowd[3]:matrix "Foot_L", twin:matrix "Foot_L")
end

function test.a_budget_is_shared_and_bad_calls_are_refused()
    local crowd = walkers()
    local throttle = sinew.throttle(model, 4, { budget = 1, longest_interval = 8 })
    throttle:set_detail(4, sinew.mask(model, { Head = true }))
    for _ = 1, 3 do
        throttle:update(crowd, nil, 1 / 60)
    end
    check.equal({ throttle:interval(1), throttle.pose_count }, { 4, 1 })
    throttle:fit_time(1, 2)
    check.near(throttle.budget, 1.1)
    check.fails("the importances", throttle.update, throttle, crowd, { 1 }, 0)
    check.fails("the same one", throttle.update, throttle, { crowd[1], crowd[1] }, nil, 0)
    check.fails("the member", throttle.cut, throttle, 5)
    check.fails("the budget", sinew.throttle, model, 4, { budget = -1 })
end
