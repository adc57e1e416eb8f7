-- Clips as data, and models in and out, against values worked out by hand.
local test, check = ...
local sinew = require "sinew"

local fox = sinew.load_model("character.glb")

local function moving(node, times, xs, interpolation)
    local values = {}
    for i, x in ipairs(xs) do
        values[3 * i - 2], values[3 * i - 1], values[3 * i] = x, 0, 0
    end
    return { node = node, channel = "translation", times = times, values = values, interpolation = interpolation }
end

local slide = sinew.clip(fox, {
    name = "Slide", curves = { moving("Root", { 0, 2 }, { 0, 8 }) }, events = { { time = 1, name = "half" } },
})

local function x_at(clip, time, node)
    local animator = sinew.animator(fox, { clips = { clip } })
    animator:layer(1):play_clip(clip.name, { playback = "once_forward" })
    animator:update(time)
    return (animator:position(node or "Root"))
end

local function subjects(clip)
    local list = {}
    for i, curve in ipairs(clip:curves()) do
        list[i] = curve.node .. " " .. curve.channel
    end
    return list
end

function test.curves_read_back_as_they_were_given()
    local curves = {
        moving("Root", { 0, 0.5, 2 }, { 1, 2, 4 }, "linear"),
        moving("Hips", { 0, 1 }, { 0, 1, 2, 3, 4, 0 }, "cubic_spline"),
        { node = "Face", channel = "weights", target = "smile", interpolation = "step", times = { 0, 1 },
            values = { 0.25, 1 } },
    }
    check.equal(sinew.clip(fox, { name = "Given", curves = curves }):curves(), curves)
    curves[3].node, curves[3].target = 30, 2
    check.equal(sinew.clip(fox, { name = "Numbered", curves = curves }):curves()[3].target, "smile")
    curves[3].target = "smil"
    check.fails('"smile"', sinew.clip, fox, { name = "Wrong", curves = curves })
    curves[1].target = 1
    check.fails("only a curve of weights", sinew.clip, fox, { name = "Wrong", curves = curves })
end

function test.a_node_whose_name_repeats_goes_by_number()
    local twins = sinew.parse_model '{"asset": {"version": "2.0"}, "nodes": [{"name": "a"}, {"name": "a"}]}'
    local curves = { moving(2, { 0, 1 }, { 1, 2 }, "linear") }
    check.equal(sinew.clip(twins, { name = "Second", curves = curves }):curves(), curves)
end

function test.a_clip_made_of_anothers_curves_plays_the_same()
    local walk = fox:clip("Walk")
    local copy = sinew.clip(fox, { name = "Copy", curves = walk:curves() })
    check.near(x_at(copy, 0.3, "Hand_L"), x_at(walk, 0.3, "Hand_L"))
    assert(math.abs(x_at(walk, 0.3, "Hand_L") - x_at(walk, 0, "Hand_L")) > 1e-3)
end

function test.edits_of_time_carry_the_events()
    local cut = slide:trim(0.5, 1.5):change_speed(2):rename("Cut")
    check.equal({ cut.name, cut.duration, cut.events[1].time, slide.duration }, { "Cut", 0.5, 0.25, 2 })
    check.near({ x_at(cut, 0), x_at(cut, 0.25), x_at(slide:change_speed(-1), 0.5) }, { 2, 4, 6 })
    check.equal(slide:trim(0.5).duration, 1.5)
    check.near(slide:resample(2):curves()[1].times, { 0, 0.5, 1, 1.5, 2 })
    check.fails("from must be a number", slide.trim, slide)
    check.fails("3", slide.trim, slide, 0, 3)
end

function test.curves_are_added_dropped_and_kept()
    local more = slide:add_curves { moving("Head", { 0, 1 }, { 0, 1 }),
        { node = "Head", channel = "scale", times = { 0 }, values = { 2, 2, 2 } } }
    check.equal(subjects(more), { "Root translation", "Head translation", "Head scale" })
    check.equal(subjects(more:drop_curves { Neck = { children = true } }), { "Root translation" })
    check.equal(subjects(more:drop_curves(nil, { translation = true })), { "Head scale" })
    check.equal(subjects(more:keep_curves(sinew.mask(fox, { Head = true }), { translation = true })),
        { "Head translation" })
    check.fails('did you mean "rotation"', more.drop_curves, more, nil, { rotations = true })
    check.fails("Haed", slide.add_curves, slide, { moving("Haed", { 0 }, { 0 }) })
end

function test.a_loop_is_closed_and_travel_taken_out()
    check.near({ x_at(slide:close_loop(), 2), x_at(slide:close_loop { seconds = 0.5 }, 1.5) }, { 0, 6 })
    check.near(x_at(slide:close_loop { root_node = "Root" }, 2), 8)
    check.near(x_at(slide:close_loop { root_node = "Root", root_parts = { z = true } }, 2), 0)
    check.near({ x_at(slide:in_place("Root"), 1), x_at(slide:in_place("Root", { z = true }), 1) }, { 0, 4 })
    check.fails("root_parts needs", slide.close_loop, slide, { root_node = "Root", root_parts = {} })
end

function test.a_mask_may_pass_over_what_is_gone()
    local stale = { Head = true, Wing = true }
    check.fails("Wing", sinew.mask, fox, stale)
    local mask = sinew.mask(fox, stale, { skip_unknown = true })
    assert(#mask.warnings == 1 and mask.warnings[1]:find("Wing"))
    check.equal(subjects(fox:clip("Walk"):keep_curves(mask, { rotation = true })), { "Head rotation" })

    local graph = { layers = { { name = "Only", mask = stale, states = {}, transitions = {} } } }
    check.fails("Wing", sinew.animator, fox, { graph = graph })
    local animator = sinew.animator(fox, { graph = sinew.graph(graph, { skip_unknown = true }) })
    assert(table.concat(animator.warnings):find("Wing"))
end

function test.a_clip_is_picked_and_named_as_it_is_loaded_or_bound()
    check.equal(sinew.load_model("character.glb", { clip = "Run", clip_name = "Dash" }).clips, { "Dash" })
    check.equal(slide:bind(fox, { name = "Glide" }).name, "Glide")
    check.fails('"name"', function() sinew.animator(fox):wear(fox, { name = "Coat" }) end)
end

function test.a_stock_name_has_the_files_as_its_alias()
    local bytes = sinew.write_model(fox, { clips = { slide:rename("mixamo.com") } })
    local clip = sinew.parse_model(bytes, { name = "clips/Sneak.glb" }):clip("Sneak")
    check.equal({ clip.name, clip.alias, slide.alias }, { "mixamo.com", "Sneak" })
    check.equal(sinew.animator(fox, { clips = { clip } }):clip("Sneak").duration, 2)
end

function test.two_clips_of_one_name_are_warned_of()
    local warnings = sinew.animator(fox, { clips = { slide, slide:trim(1) } }).warnings
    assert(#warnings == 1 and warnings[1]:find("Slide"))
end

function test.textures_are_written_or_warned_of()
    local png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
    local text = [[{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"},
            {"componentType": 5126, "count": 3, "type": "VEC2"}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}],
        "images": [{"uri": "data:image/png;base64,]] .. png .. '"}]}'
    local function written(model)
        local bytes, warnings = sinew.write_model(model)
        return { bytes:find("IHDR", 1, true) ~= nil, table.concat(warnings):find("keep_images") ~= nil }
    end
    check.equal(written(sinew.parse_model(text, { keep_images = true })), { true, false })
    check.equal(written(sinew.parse_model(text)), { false, true })
    check.equal(written(sinew.load_model(check.write(text))), { true, true })
end

function test.a_written_model_loads_back()
    local bytes, warnings = sinew.write_model(fox)
    local again = sinew.parse_model(bytes)
    check.equal({ again.nodes, again.clips, again.parts, warnings }, { fox.nodes, fox.clips, fox.parts, {} })

    local sword = sinew.animator(fox):attach(sinew.load_model("sword.glb"), "Grip_L")
    local armed = sinew.parse_model((sinew.write_model(fox, { clips = { slide }, attachments = { sword } })))
    check.equal({ armed.clips, armed:clip(1).events[1].name }, { { "Slide" }, "half" })
    assert(#armed.parts > #fox.parts and armed:node(#armed.nodes).path:find("Grip_L"))
    check.equal(sinew.parse_model((sinew.write_model(fox, { clips = {}, source = false }))).clips, {})
    check.fails("gone.glb", sinew.write_model, fox, { source = "gone.glb" })
end
