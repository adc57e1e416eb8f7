-- Clip sets, seeds, tags, spans, warps and easing, and a graph that names its clips.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")

local function playing(state, more)
    local graph = more or {}
    graph.layers = { { name = "Base", states = { state } } }
    local animator = sinew.animator(fox, { graph = graph })
    return animator, animator:layer(1)
end

function test.a_clip_set_is_chosen_and_rolled_back()
    local hero, base = playing({ name = "Idle" }, { clipSets = { brisk = { Idle = "Walk" } } })
    hero:update(0)
    local before = hero:save()
    hero:set_clip_set("brisk", { fade = 1, easing = "in" })
    hero:update(0.5)
    local shares = {}
    for _, clip in ipairs(base.playing) do
        shares[clip.clip] = clip.weight
    end
    check.near({ shares.Idle, shares.Walk }, { 0.75, 0.25 })
    check.equal({ hero.clip_set, hero.clip_sets }, { "brisk", { "brisk" } })
    local posed = { hero:position("Hand_L") }
    hero:restore(before, { skip_pose = true })
    check.equal({ hero:position("Hand_L") }, posed)
    assert(hero.clip_set == nil)
    check.fails("brisk", hero.set_clip_set, hero, "brsik")
end

function test.seeds_pick_variations()
    local seen = {}
    for seed = 1, 12 do
        local hero, base = playing { name = "Any", variations = { "Idle", "Walk" } }
        hero.seed = 4294967295 - seed
        check.equal(hero.seed, 4294967295 - seed)
        hero:update(0)
        seen[base.playing[1].clip] = true
    end
    check.equal(seen, { Idle = true, Walk = true })
    check.fails("whole number", function() sinew.animator(fox).seed = 0.5 end)
end

function test.tags_and_spans()
    local events = { Wave = { { name = "hit", time = 0.2, endTime = 0.4 } } }
    local group = { name = "Greet", tags = { "busy" }, states = { { name = "Wave" } } }
    local hero, base = playing(group, { events = events })
    hero:update(0.3)
    check.equal({ base:is_in("Greet"), base:is_in("busy"), base.open_events }, { true, true, { "hit" } })
    hero:update(0.2)
    check.equal({ hero.events[1].type, hero.events[1].span, base.open_events }, { "ended", true, {} })
    base:play_clip("Idle")
    assert(not base:is_in("busy"))
    check.fails("busy", base.is_in, base, "bsuy")
    local marked = fox:clip("Wave"):with_events { { name = "hit", time = 0.25, end_time = 0.5 } }
    check.equal(marked:change_speed(2).events[1].end_time, 0.25)
end

function test.a_warp_takes_places_in_the_world()
    local hero = playing({ name = "Idle" }, {
        rootMotion = { node = "Hips", parts = { "x", "z" } },
        events = { Idle = { { name = "there", time = 0.5 } } },
        warps = { { name = "there" } },
    })
    hero:set_warp("there", { position = { 11, 0, 2 } }, { position = { 10, 0, 0 } })
    check.near(hero:warp("there").position, { 1, 0, 2 })
    hero:update(0.5)
    check.near({ hero:root_motion() }, { 1, 0, 2, 0 })
    assert(hero:warp("there") == nil)
end

function test.a_weight_is_eased()
    local hero, base = playing { name = "Idle" }
    base:blend_to_weight(0, 1, { easing = "out" })
    hero:update(0.5)
    check.near(base.weight, 0.25)
end

function test.a_graph_edits_clips_and_reads_files_only_from_a_file()
    local layers = { { name = "Base", states = { { name = "Quick" } } } }
    local clips = { { clip = "Wave", name = "Quick", speed = 2 } }
    local graph = sinew.graph({ layers = layers, clips = clips }, { model = fox })
    check.near(sinew.animator(fox, { graph = graph }):clip("Quick").duration, fox:clip("Wave").duration / 2)
    check.fails("load it from its file", sinew.graph, { layers = layers, clips = { "arm.glb" } })
end
