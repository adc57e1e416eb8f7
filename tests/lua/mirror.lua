-- Mirrored clips and states, against the reflection of the plain ones.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")

local function waving(mirror)
    local states = { { name = "Wave", mirror = mirror } }
    return sinew.animator(fox, { graph = { layers = { { name = "Base", states = states } } } })
end

local function check_waves_with_the_right(animator)
    local plain = waving(false)
    plain:update(1)
    animator:update(1)
    local x, y, z = plain:position("Hand_L")
    check.near({ animator:position("Hand_R") }, { -x, y, z })
end

function test.a_clip_is_mirrored_with_its_events()
    local marked = fox:clip("Wave"):with_events({ { time = 0, name = "left" }, { time = 1, name = "jab" } })
    local clip = marked:mirror(fox, { pairs = { cross = "jab" }, use = "partial" })
    check.equal({ clip.events[1].name, clip.events[2].name, clip.warnings }, { "right", "cross", {} })
    local animator = sinew.animator(fox, { clips = { clip } })
    animator:layer(1):play_clip("Wave")
    check_waves_with_the_right(animator)
end

function test.a_state_is_mirrored_by_its_graph_or_by_an_assignment()
    check_waves_with_the_right(waving(true))
    local animator = sinew.animator(fox)
    animator:layer(1):assign("Greet", "Wave", { mirror = true })
    check_waves_with_the_right(animator)
end

function test.mirroring_warns_and_refuses()
    local shoot = fox:clip("Shoot")
    assert(shoot:mirror(fox).warnings[1]:find('"Flash" has no counterpart', 1, true))
    check.fails("Blaster", shoot.mirror, shoot, fox, { pairs = { Grip_L = "Blastre" } })
    check.fails("only an additive clip", shoot.mirror, shoot, fox, { reference_clip = shoot })
    check.fails("the model", shoot.mirror, shoot)
end
