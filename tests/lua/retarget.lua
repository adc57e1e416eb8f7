-- Clips and poses of the fox on the bear.
local test, check = ...
local sinew = require "sinew"

local fox, bear = sinew.load_model("character.glb"), sinew.load_model("bear.glb")
local walk = fox:clip("WalkForward")

local function halfway(model, clip)
    local animator = sinew.animator(model, { clips = { clip } })
    animator:layer(1):play_clip(clip.name)
    animator:update(0.4)
    return animator
end

function test.a_retargeted_clip_takes_its_options()
    local plain = halfway(bear, walk:retarget(fox, bear))
    local clip = walk:retarget(fox, bear, { arm_spread = 0.4, root_node = "root", left_foot = { event = "thud" } })
    local animator = halfway(bear, clip)
    local thuds = 0
    for _, event in ipairs(clip.events) do
        thuds = thuds + (event.name == "thud" and 1 or 0)
    end
    check.equal({ thuds, clip.warnings }, { 1, {} })
    check.near({ animator:position("foot_l") }, { plain:position("foot_l") })
    assert(animator:position("hand_l") > plain:position("hand_l") + 0.05)
    assert(select(3, animator:position("root")) > 0.1)
end

function test.a_live_pose_is_the_one_that_the_clip_has()
    local retargeter = sinew.retargeter(fox, bear, { loose_feet = true })
    local live = sinew.animator(bear)
    live:layer(1):assign_pose("Live")
    retargeter:drive(halfway(fox, walk), live:layer(1), 0)
    live:update(0)
    check.near({ live:position("hand_r") }, { halfway(bear, retargeter:move_clip(walk)):position("hand_r") })
    check.fails("not of the motion's rig", retargeter.drive, retargeter, live, live:layer(1), 0)
    check.fails("the animator is not of the new rig", retargeter.drive, retargeter, halfway(fox, walk),
        sinew.animator(fox):layer(1), 0)
    retargeter:reset()
end

function test.a_clip_has_its_own_warnings()
    local retargeter = sinew.retargeter(fox, sinew.load_model("hare.glb"))
    check.equal({ #retargeter:move_clip(fox:clip("Talk")).warnings, #retargeter:move_clip(walk).warnings }, { 1, 0 })
end

function test.chains_are_read_and_their_mistakes_named()
    local chains = { { from = "Tail_1", from_end = "Tail_3", to = "head", leg = true } }
    check.fails("a leg needs three nodes", sinew.retargeter, fox, bear, { chains = chains })
    check.fails("spread", sinew.retargeter, fox, bear, { spread = 1 })
end
