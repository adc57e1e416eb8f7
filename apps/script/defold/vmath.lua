-- The vectors of Defold's `vmath`. quat.lua and matrix.lua add to its members, and to the set of its metatables.

local import = ...
local expect, fail = import("check").expect, import("check").fail

local AXES = { "x", "y", "z", "w" }

local class, members = {}, {}

local function size_of(vector)
    if getmetatable(vector) ~= class then
        fail("expected a vector3 or a vector4 (got %s)", type(vector))
    end
    return vector.w and 4 or 3
end

local function build(size, component)
    local vector = {}
    for i = 1, size do
        vector[AXES[i]] = component(AXES[i], i) + 0.0
    end
    return setmetatable(vector, class)
end

local function common_size(a, b)
    return size_of(a) == size_of(b) and size_of(a) or fail("a vector3 and a vector4 do not mix")
end

local function pairwise(operation)
    return function(a, b)
        return build(common_size(a, b), function(axis) return operation(a[axis], b[axis]) end)
    end
end

-- From nothing, one number, another vector, or each component.
local function constructor(size)
    return function(...)
        local given = { ... }
        return build(size, function(axis, i)
            local value = #given > 1 and given[i] or #given <= 1 and (given[1] or 0) or nil
            return expect(getmetatable(value) == class and value[axis] or value, "number", axis)
        end)
    end
end

class.__add = pairwise(function(a, b) return a + b end)
class.__sub = pairwise(function(a, b) return a - b end)

function class.__mul(vector, factor)
    if type(vector) == "number" then
        vector, factor = factor, vector
    end
    expect(factor, "number", "a vector's factor")
    return build(size_of(vector), function(axis) return vector[axis] * factor end)
end

function class.__div(vector, divisor)
    return vector * (1 / expect(divisor, "number", "a vector's divisor"))
end

function class.__unm(vector)
    return vector * -1
end

function class.__eq(a, b)
    return getmetatable(a) == getmetatable(b) and a.x == b.x and a.y == b.y and a.z == b.z and a.w == b.w
end

function class.__tostring(v)
    return (v.w and "vmath.vector4(%g, %g, %g, %g)" or "vmath.vector3(%g, %g, %g)"):format(v.x, v.y, v.z, v.w)
end

function class.__concat(left, right)
    return tostring(left) .. tostring(right)
end

members.vector3, members.vector4 = constructor(3), constructor(4)
members.mul_per_elem = pairwise(function(a, b) return a * b end)

function members.dot(a, b)
    local product = members.mul_per_elem(a, b)
    return product.x + product.y + product.z + (product.w or 0)
end

function members.cross(a, b)
    common_size(a, b)
    return members.vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

function members.length_sqr(vector)
    return members.dot(vector, vector)
end

function members.length(vector)
    return math.sqrt(members.length_sqr(vector))
end

function members.normalize(vector)
    return vector / members.length(vector)
end

function members.lerp(t, from, to)
    return from + (to - from) * expect(t, "number", "t")
end

function members.clamp(value, low, high)
    if type(value) == "number" then
        return math.min(math.max(value, low), high)
    end
    return build(size_of(value), function(axis)
        return members.clamp(value[axis], tonumber(low) or low[axis], tonumber(high) or high[axis])
    end)
end

return { members = members, classes = { [class] = true }, size_of = size_of }
