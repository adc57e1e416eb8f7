-- Hashes and addresses. There is one game object, and one more for each bone that a script has asked for.

local import = ...
local fail = import("check").fail

local OWN_PATH = "/go"

local function concatenate(left, right)
    return tostring(left) .. tostring(right)
end

local hashes = setmetatable({}, { __mode = "v" }) -- by text, so that equal hashes are one table key
local texts = setmetatable({}, { __mode = "k" }) -- by hash

local hash_class = {
    __tostring = function(value)
        return "hash: [" .. texts[value] .. "]"
    end,
    __concat = concatenate,
}

local function text_of(value, what)
    if type(value) ~= "string" and not texts[value] then
        fail("%s must be a string or a hash (got %s)", what, type(value))
    end
    return texts[value] or value
end

local function to_hash(value)
    local text = text_of(value, "the argument of hash")
    local result = hashes[text] or setmetatable({}, hash_class)
    hashes[text], texts[result] = result, text
    return result
end

local function fragment_of(url)
    return url.fragment and text_of(url.fragment, "the fragment")
end

local bones = {} -- node numbers by path

-- Any path that is not a bone's stands for the script's own object.
local function known_path(path)
    return bones[path] and path or OWN_PATH
end

local url_class = {
    __tostring = function(url)
        return "url: [main:" .. text_of(url.path, "the path") .. (url.fragment and "#" .. fragment_of(url) or "") .. "]"
    end,
    __eq = function(left, right)
        return getmetatable(left) == getmetatable(right) and tostring(left) == tostring(right)
    end,
    __concat = concatenate,
}

local function make_url(fragment, path)
    return setmetatable({
        socket = to_hash("main"), path = to_hash(known_path(path)), fragment = fragment and to_hash(fragment),
    }, url_class)
end

-- The component that an address names, or nil for a game object.
local function component_of(address)
    if getmetatable(address) == url_class then
        return fragment_of(address)
    end
    local fragment = text_of(address, "the address"):match("#(.*)$")
    return fragment == "" and "script" or fragment
end

local function path_of(address)
    if getmetatable(address) == url_class then
        return text_of(address.path, "the path")
    end
    return text_of(address, "the address"):match("^[^#]*"):match("[^:]*$")
end

return {
    hash = to_hash, text_of = text_of, url = make_url, component_of = component_of, path_of = path_of,

    is_address = function(value)
        return texts[value] ~= nil or getmetatable(value) == url_class
    end,

    is_own = function(address)
        local path = path_of(address)
        return path == "" or path == "." or path == "go" or path == OWN_PATH
    end,

    bone_id = function(node)
        bones["/bone" .. node] = node
        return to_hash("/bone" .. node)
    end,

    -- The number of the node that an address names, if it is a bone's.
    bone_of = function(address)
        return bones[path_of(address)]
    end,
}
