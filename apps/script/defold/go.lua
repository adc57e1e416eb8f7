-- Defold's `go`: reading, setting and animating the properties of the model, the script and the bones.

local import = ...
local check, addresses, layers = import "check", import "address", import "layers"
local bones, tweens, model = import "bones", import "animate", import "model"
local instance, fail = import("host").instance, check.fail

local declared = {} -- the names given to go.property

-- Each kind of property is {owner, name, get, set}.

local function script_property(name)
    if not declared[name] then
        fail('the script has no property "%s": declare it with go.property', name)
    end
    return {
        owner = instance, name = name,
        get = function() return instance[name] end,
        set = function(value) instance[name] = check.expect(value, type(instance[name]), name) end,
    }
end

local function object_property(address, name)
    return {
        name = name,
        get = bones.reader(address, name) or
            fail('the game object has no property "%s" here: it has position, rotation and scale, to read', name),
    }
end

local function model_property(layer, name)
    local access = model.properties[name] or
        fail('a model has no property "%s": it has animation, cursor and playback_rate', name)
    return {
        owner = layer, name = name,
        get = function() return access.get(layer) end,
        set = function(value) access.set(layer, value) end,
        is_gone = function() return layer.removed end,
    }
end

-- The layer that a model's address and the options mean; nil for the script or a game object, which take no key.
local function layer_of(address, options)
    local component, key = addresses.component_of(address), check.options(options, "option", { "key" }).key
    if component ~= nil and component ~= "script" then
        local layer = layers.of_address(address)
        return key == nil and layer or layers.of_key(key)
    elseif key ~= nil then
        fail('only a model has layers for a key to name: use "#model"')
    end
end

local function property_of(address, id, options)
    local name, layer = addresses.text_of(id, "the property"), layer_of(address, options)
    if layer then
        return model_property(layer, name)
    end
    return addresses.component_of(address) and script_property(name) or object_property(address, name)
end

local function writable(property)
    return property.set and property or fail("the %s of a game object is read-only here", property.name)
end

local members = {}

function members.get(address, id, options)
    return property_of(address, id, options).get()
end

function members.set(address, id, value, options)
    writable(property_of(address, id, options)).set(value)
end

function members.get_id(path)
    return addresses.url(nil, path and addresses.path_of(path)).path
end

function members.property(name, value)
    instance[check.expect(name, "string", "the property's name")] = value
    declared[name] = true
end

function members.animate(address, id, playback, to, easing, duration, delay, on_complete, options)
    local property = writable(property_of(address, id, options))
    local report = check.optional(on_complete, "function", "the completion callback") and function()
        on_complete(instance, addresses.url(addresses.component_of(address)), addresses.hash(id))
    end
    tweens.start(property, check.playback(playback), to, easing, duration, delay, report)
end

function members.cancel_animations(address, id, options)
    local owner = layer_of(address, options) or addresses.component_of(address) and instance
    tweens.cancel(owner, id and property_of(address, id, options).name)
end

for name, read in pairs(bones.members) do
    members[name] = read
end
for number, name in pairs(check.playbacks) do
    members["PLAYBACK_" .. name:upper()] = number
end
for name in pairs(tweens.easings) do
    members["EASING_" .. name] = name
end

return { members = members }
