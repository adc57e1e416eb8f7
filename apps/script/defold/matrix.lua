-- Adds 4x4 matrices to `vmath`, enough to use a bone's world transform. Returns how to make one and take it apart.

local import = ...
local check, vectors = import "check", import "vmath"
local vmath = vectors.members
import "quat"

local AXES = { [0] = "x", "y", "z", "w" }

local class = { __concat = getmetatable(vmath.vector3()).__concat }
vectors.classes[class] = true

local function make(c0, c1, c2, c3)
    return setmetatable({ c0 = c0, c1 = c1, c2 = c2, c3 = c3 }, class)
end

local function columns(m)
    if getmetatable(m) ~= class then
        check.fail("expected a matrix4 (got %s)", type(m))
    end
    return m.c0, m.c1, m.c2, m.c3
end

local function from_columns(numbers)
    local function column(i)
        return vmath.vector4(table.unpack(numbers, 4 * i + 1, 4 * i + 4))
    end
    return make(column(0), column(1), column(2), column(3))
end

-- The identity, or a copy.
function vmath.matrix4(m)
    local identity = from_columns { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    return m == nil and identity or identity * make(columns(m))
end

-- Where an element such as m03, in row 0 and column 3, is kept.
local function element(m, key)
    local row, column = tostring(key):match("^m([0-3])([0-3])$")
    if not row then
        check.fail('a matrix4 has no "%s": it has c0 to c3, and m00 to m33', tostring(key))
    end
    return m["c" .. column], AXES[tonumber(row)]
end

function class.__index(m, key)
    local column, axis = element(m, key)
    return column[axis]
end

function class.__newindex(m, key, value)
    local column, axis = element(m, key)
    column[axis] = check.expect(value, "number", key) + 0.0
end

function class.__mul(m, other)
    local c0, c1, c2, c3 = columns(m)
    if getmetatable(other) == class then
        return make(m * other.c0, m * other.c1, m * other.c2, m * other.c3)
    elseif vectors.size_of(other) ~= 4 then
        check.fail("a matrix4 multiplies a vector4, not a vector3")
    end
    return c0 * other.x + c1 * other.y + c2 * other.z + c3 * other.w
end

function class.__eq(a, b)
    return getmetatable(a) == getmetatable(b) and a.c0 == b.c0 and a.c1 == b.c1 and a.c2 == b.c2 and a.c3 == b.c3
end

function class.__tostring(m)
    local numbers = {}
    for i = 0, 15 do
        numbers[i + 1] = ("%g"):format(m["c" .. i % 4][AXES[i // 4]])
    end
    return "vmath.matrix4(" .. table.concat(numbers, ", ") .. ")"
end

local function axes(m)
    return vmath.vector3(m.c0), vmath.vector3(m.c1), vmath.vector3(m.c2)
end

-- A mirror counts as a negative scale along X.
local function scale(m)
    local x, y, z = axes(m)
    local sign = vmath.dot(vmath.cross(x, y), z) < 0 and -1 or 1
    return vmath.vector3(sign * vmath.length(x), vmath.length(y), vmath.length(z))
end

-- The identity for a matrix that is scaled to nothing.
local function rotation(m)
    local size, x, y, z = scale(m), axes(m)
    if size.x * size.y * size.z == 0 then
        return vmath.quat()
    end
    x, y, z = x / size.x, y / size.y, z / size.z
    -- Row i is the quaternion times 4 times its component i. The largest of those loses the least to rounding.
    local rows = {
        { 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y },
        { x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z },
        { z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x },
        { y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z },
    }
    local best = 4
    for i = 1, 3 do
        best = rows[i][i] > rows[best][best] and i or best
    end
    return vmath.normalize(vmath.quat(table.unpack(rows[best])))
end

return { from_columns = from_columns, scale = scale, rotation = rotation }
