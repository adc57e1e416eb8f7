-- Adds quaternions to `vmath`.

local import = ...
local check, vectors = import "check", import "vmath"
local vmath = vectors.members

local class = { __concat = getmetatable(vmath.vector3()).__concat }
vectors.classes[class] = true

local function make(x, y, z, w)
    return setmetatable({ x = x + 0.0, y = y + 0.0, z = z + 0.0, w = w + 0.0 }, class)
end

local function parts(q)
    if getmetatable(q) ~= class then
        check.fail("expected a quat (got %s)", type(q))
    end
    return q.x, q.y, q.z, q.w
end

local function from_vector(v)
    return make(v.x, v.y, v.z, v.w)
end

local function to_vector(q)
    return vmath.vector4(parts(q))
end

-- From nothing, another quaternion, or each component.
function vmath.quat(...)
    local count = select("#", ...)
    if count <= 1 then
        return count == 0 and make(0, 0, 0, 1) or make(parts(...))
    end
    return from_vector(vmath.vector4(...))
end

function vmath.quat_axis_angle(axis, angle)
    vectors.size_of(axis)
    local half = check.expect(angle, "number", "the angle") / 2
    return make(axis.x * math.sin(half), axis.y * math.sin(half), axis.z * math.sin(half), math.cos(half))
end

for name, axis in pairs { x = { 1, 0, 0 }, y = { 0, 1, 0 }, z = { 0, 0, 1 } } do
    vmath["quat_rotation_" .. name] = function(angle)
        return vmath.quat_axis_angle(vmath.vector3(table.unpack(axis)), angle)
    end
end

function vmath.conj(q)
    local x, y, z, w = parts(q)
    return make(-x, -y, -z, w)
end

function vmath.rotate(q, vector)
    local x, y, z, w = parts(q)
    local axis = vmath.vector3(x, y, z)
    return vector + 2 * vmath.cross(axis, vmath.cross(axis, vector) + w * vector)
end

-- The short way round.
function vmath.slerp(t, from, to)
    check.expect(t, "number", "t")
    local a, b = to_vector(from), to_vector(to)
    local cosine = vmath.dot(a, b)
    b = cosine < 0 and -b or b
    local angle = math.acos(math.min(math.abs(cosine), 1))
    if angle < 1e-4 then
        return from_vector(vmath.lerp(t, a, b))
    end
    return from_vector((a * math.sin((1 - t) * angle) + b * math.sin(t * angle)) / math.sin(angle))
end

-- These take a quaternion as four numbers, like a vector4.
local length_sqr, normalize, lerp = vmath.length_sqr, vmath.normalize, vmath.lerp

function vmath.length_sqr(value)
    return length_sqr(getmetatable(value) == class and to_vector(value) or value)
end

function vmath.normalize(value)
    return getmetatable(value) == class and from_vector(normalize(to_vector(value))) or normalize(value)
end

function vmath.lerp(t, from, to)
    return getmetatable(from) == class and from_vector(lerp(t, to_vector(from), to_vector(to))) or lerp(t, from, to)
end

function class.__mul(a, b)
    local x, y, z, w = parts(a)
    parts(b)
    return make(w * b.x + x * b.w + y * b.z - z * b.y, w * b.y + y * b.w + z * b.x - x * b.z,
        w * b.z + z * b.w + x * b.y - y * b.x, w * b.w - x * b.x - y * b.y - z * b.z)
end

function class.__eq(a, b)
    return getmetatable(a) == getmetatable(b) and to_vector(a) == to_vector(b)
end

function class.__tostring(q)
    return ("vmath.quat(%g, %g, %g, %g)"):format(parts(q))
end
