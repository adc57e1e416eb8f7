-- Defold's own morph target example, unchanged.
local test, check = ...
local sinew = require "sinew"

local path = check.shared .. "/sources/morph_target.script"
if not check.read(path) then
    return "skipped"
end

function test.clicks_cycle_through_the_three_clips()
    local animator = sinew.animator(sinew.load_model(check.shared .. "/models/MorphStressTest/MorphStressTest.glb"))
    local script, played = host.open(path, animator), {}
    for i = 1, 4 do
        host.frame(script, 0.25)
        host.frame(script, 0.25)
        played[i] = animator:layer(1).state
        check.near(animator:layer(1).time, 0.5)
        host.click(script, 0, 0)
    end
    host.close(script)
    check.equal(played, { "TheWave", "Pulse", "Individuals", "TheWave" })
end
