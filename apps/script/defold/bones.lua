-- The transforms of game objects, to read: each bone's, and the script's own, which stays at the origin.

local import = ...
local addresses, host, fail = import "address", import "host", import("check").fail
local vmath, matrices = import("vmath").members, import "matrix"
local animator = host.animator

-- Nil for the script's own object.
local function node_of(id)
    local node = id ~= nil and addresses.bone_of(id) or nil
    if id ~= nil and not node and not addresses.is_own(id) then
        fail('there is no game object "%s" here: use ".", or a bone from model.get_go', addresses.path_of(id))
    end
    return node
end

local function local_part(part, make, at_origin)
    return function(id)
        local node = node_of(id)
        return make(table.unpack(node and animator:local_pose()[node][part] or at_origin))
    end
end

local members = {
    get_position = local_part("translation", vmath.vector3, { 0, 0, 0 }),
    get_rotation = local_part("rotation", vmath.quat, { 0, 0, 0, 1 }),
    get_scale = local_part("scale", vmath.vector3, { 1, 1, 1 }),
}

function members.get_world_transform(id)
    local node = node_of(id)
    if not node then
        return vmath.matrix4()
    end
    animator:evaluate() -- so that it agrees with the local transforms, which are those of the present state
    return matrices.from_columns(animator:matrix(node))
end

function members.get_world_position(id)
    return vmath.vector3(members.get_world_transform(id).c3)
end

function members.get_world_rotation(id)
    return matrices.rotation(members.get_world_transform(id))
end

function members.get_world_scale(id)
    return matrices.scale(members.get_world_transform(id))
end

for _, name in ipairs { "get_scale", "get_world_scale" } do
    members[name .. "_uniform"] = function(id)
        local scale = members[name](id)
        return math.min(scale.x, scale.y, scale.z)
    end
end

function members.get_parent(id)
    local node = node_of(id)
    local parent = node and animator.model:node(node).parent
    return parent and addresses.bone_id(parent) or node and addresses.url().path
end

local readers = { position = members.get_position, rotation = members.get_rotation, scale = members.get_scale }

-- A function that reads a property such as "position" or "position.y", or nil if there is none of that name.
local function reader(id, name)
    local whole, axis = name:match("^(%a+)%.([xyzw])$")
    local read = readers[whole or name]
    if read and (axis ~= "w" or whole == "rotation") then
        return function()
            return axis and read(id)[axis] or read(id)
        end
    end
end

return { members = members, reader = reader }
