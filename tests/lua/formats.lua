-- BVH and FBX, from files that are made here.
local test, check = ...
local sinew = require "sinew"

-- In each file the hips move 100 units along X in a second, and the head is 50 units above them.

local BVH = [[
HIERARCHY
ROOT Hips
{
    OFFSET 0 0 0
    CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
    JOINT Head
    {
        OFFSET 0 50 0
        CHANNELS 3 Zrotation Xrotation Yrotation
        End Site
        {
            OFFSET 0 10 0
        }
    }
}
MOTION
Frames: 2
Frame Time: 1
0 0 0 0 0 0 0 0 0
100 0 0 0 0 0 0 0 0
]]

local FBX = ([[
; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UnitScaleFactor", "double", "Number", "", 1
    }
}
Objects: {
    Model: 1, "Model::Hips", "LimbNode" {
    }
    Model: 2, "Model::Head", "LimbNode" {
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A", 0, 50, 0
        }
    }
    AnimationStack: 3, "AnimStack::mixamo.com", "" {
        Properties70: {
            P: "LocalStop", "KTime", "Time", "", SECOND
        }
    }
    AnimationLayer: 4, "AnimLayer::Base", "" {
    }
    AnimationCurveNode: 5, "AnimCurveNode::T", "" {
    }
    AnimationCurve: 6, "AnimCurve::", "" {
        KeyTime: *2 { a: 0, SECOND }
        KeyValueFloat: *2 { a: 0, 100 }
        KeyAttrFlags: *1 { a: 4 }
        KeyAttrDataFloat: *4 { a: 0, 0, 0, 0 }
        KeyAttrRefCount: *1 { a: 2 }
    }
}
Connections: {
    C: "OO", 1, 0
    C: "OO", 2, 1
    C: "OO", 4, 3
    C: "OO", 5, 4
    C: "OP", 5, 1, "Lcl Translation"
    C: "OP", 6, 5, "d|X"
}
]]):gsub("SECOND", "46186158000")

local function head_half_way(model, clip)
    local animator = sinew.animator(model)
    animator:layer(1):play_clip(clip)
    animator:update(0.5)
    return { animator:position("Head") }
end

for format, text in pairs { bvh = BVH, fbx = FBX } do
    test[format .. "_loads_in_metres_with_a_clip_that_the_files_name_finds"] = function()
        local path = check.write(text)
        check.near(head_half_way(sinew.load_model(path), path:match("[^/]*$")), { 0.5, 0.5, 0 })
        check.near(head_half_way(sinew.parse_model(text, { name = "Step." .. format }), "Step"), { 0.5, 0.5, 0 })
        check.near(head_half_way(sinew.load_model(path, { scale = 0.1, clip_name = "Big" }), "Big"), { 5, 5, 0 })
    end

    test[format .. "_is_written_as_a_glb_that_plays_the_same"] = function()
        local bytes = sinew.write_model(sinew.load_model(check.write(text)))
        check.equal(bytes:sub(1, 4), "glTF")
        check.near(head_half_way(sinew.parse_model(bytes), 1), { 0.5, 0.5, 0 })
    end

    test[format .. "_that_is_cut_short_is_an_error_with_its_name"] = function()
        check.fails("Cut." .. format, sinew.parse_model, text:sub(1, 200), { name = "Cut." .. format })
    end
end
