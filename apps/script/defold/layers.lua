-- Which of the animator's layers a script means, and Defold's animation layers. A definition becomes a layer of the
-- animator when a clip first plays on it, and stops being one when it is cancelled.

local import = ...
local check, addresses, host = import "check", import "address", import "host"
local animator, fail = host.animator, check.fail

local definitions, last_handle = {}, 0 -- {name, order, weight, mask} by handle, until destroyed
local attached = {} -- definitions by layer object
local copies = {} -- the names of skeletal clips, by those of their originals and by their own

local layers = {}

local function find(name)
    local found, layer = pcall(animator.layer, animator, name)
    return found and layer or nil
end

-- "#model" is the first layer, and any layer is also a component under its own name.
function layers.of_address(address)
    local component = addresses.component_of(address)
    local layer = find(component) or component == "model" and animator:layer(1)
    if addresses.bone_of(address) then
        fail('a bone is not a model: use "#model"')
    elseif not layer then
        fail('%s is not a model: use "#model", or a layer such as "#%s"',
            component and '"#' .. component .. '"' or "the game object", animator:layer(1).name)
    end
    return layer, component
end

-- The animation layers in the animator's order. Asking it misses none that a take or the module has removed.
local function attached_layers()
    local list = {}
    for _, layer in ipairs(animator.layers) do
        list[#list + 1] = attached[layer] and layer or nil
    end
    return list
end

local function attached_where(field, value)
    for _, layer in ipairs(attached_layers()) do
        if attached[layer][field] == value then
            return layer
        end
    end
end

function layers.of_key(key)
    if type(key) == "number" then
        fail("the key must be a layer's name or its hash, not its handle")
    end
    local name = addresses.text_of(key, "the key")
    return attached_where("name", name) or find(name) or
        fail('the model has no layer "%s": a layer is there from its first play_anim until it is cancelled', name)
end

-- The name that the script gave to an animation layer, and nil for any other.
function layers.name_of(layer)
    return attached[layer] and attached[layer].name
end

-- Definitions

local function mask_of(bones)
    local mask, count = {}, 0
    for _ in pairs(bones) do
        count = count + 1
        if bones[count] == nil then
            fail("bones must be a list, with the keys 1, 2, 3 and so on")
        end
        mask[addresses.text_of(bones[count], "each of the bones")] = { children = true }
    end
    return count > 0 and mask or nil
end

function layers.define(name, options)
    name = addresses.text_of(name, "the layer's name")
    options = check.options(options, "layer option", { "order", "weight", "bones" })
    local order = math.tointeger(check.expect(options.order, "number", "order"))
    local weight = check.optional(options.weight, "number", "weight") or 1
    if name == "" then
        fail("the layer's name is empty")
    elseif not order or order < 1 then
        fail("order must be a whole number from 1 (got %s)", options.order)
    elseif check.finite(weight, "weight") < 0 or weight > 1 then
        fail("weight must be from 0 to 1 (got %s)", weight)
    end
    local mask = mask_of(check.optional(options.bones, "table", "bones") or {})
    last_handle = last_handle + 1
    definitions[last_handle] = { name = name, order = order, weight = weight, mask = mask }
    return last_handle
end

local function definition_of(handle)
    if type(handle) ~= "number" then
        fail("the layer must be a handle from model.animation_layer (got %s)",
            addresses.is_address(handle) and "hash" or type(handle))
    end
    return definitions[handle] or fail("the layer handle %s has been destroyed, or never was one", handle)
end

function layers.destroy(handle)
    definition_of(handle)
    definitions[handle] = nil
end

-- Playing

local function unused(name, is_taken)
    while is_taken(name) do
        name = name .. "'"
    end
    return name
end

-- An animation layer ignores morph weights, and puts at rest what its clip leaves out. So it plays a copy of the clip.
local function skeletal(clip)
    if not copies[clip] then
        local name = unused(clip .. " (skeletal)", function(name) return pcall(animator.clip, animator, name) end)
        host.add_skeletal_clip(clip, name)
        copies[clip], copies[name] = name, name
    end
    return copies[clip]
end

local function layer_playing(definition)
    local layer = attached_where("name", definition.name)
    return attached[layer] == definition and layer or nil
end

local function attach(definition)
    local rival = attached[attached_where("order", definition.order)]
    if attached_where("name", definition.name) then
        fail('the model has another layer named "%s": cancel it first, or use its handle', definition.name)
    elseif rival then
        fail('the layers "%s" and "%s" both have order %d', rival.name, definition.name, definition.order)
    end
    local name = unused(definition.name, function(name) return name == "model" or find(name) end)
    local layer = animator:add_layer(name, { weight = 0, mask = definition.mask })
    for _, other in ipairs(attached_layers()) do
        if other ~= layer and attached[other].order > definition.order then
            layer.index = other.index
            break
        end
    end
    attached[layer] = definition
    return layer
end

local function detach(layer)
    animator:remove_layer(layer)
    attached[layer] = nil
end

-- Takes the options of the module's play_clip, and returns the layer.
function layers.play(handle, clip, options)
    local definition = definition_of(handle)
    local layer = layer_playing(definition)
    clip = skeletal(clip)
    if layer then
        layer:play_clip(clip, options)
        return layer
    end
    -- The first clip is there at once, and the layer's weight does the fading.
    layer = attach(definition)
    local played, message = pcall(function()
        layer:blend_to_weight(definition.weight, options.fade)
        layer:play_clip(clip, { playback = options.playback, rate = options.rate, offset = options.offset })
    end)
    if not played then
        detach(layer)
        error(message, 0)
    end
    return layer
end

function layers.cancel(handle)
    local layer = layer_playing(definition_of(handle))
    if layer then
        detach(layer)
    end
end

function layers.cancel_all()
    for _, layer in ipairs(attached_layers()) do
        detach(layer)
    end
end

return layers
