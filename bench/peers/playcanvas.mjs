// PlayCanvas's anim component on its null graphics device, with entities that have nothing to draw.
import { readFile } from 'node:fs/promises';
import * as pc from 'playcanvas';
import { FRAME_TIME, phase, serve } from '../protocol.mjs';

/** @type {any} */
const canvas = { id: 'bench', width: 1, height: 1, getBoundingClientRect: () => ({ width: 1, height: 1 }) };
const app = new pc.AppBase(canvas);
const options = new pc.AppOptions();
options.graphicsDevice = new pc.NullGraphicsDevice(canvas);
options.componentSystems = [pc.AnimComponentSystem];
options.resourceHandlers = [pc.ContainerHandler, pc.RenderHandler, pc.AnimationHandler, pc.MaterialHandler];
app.init(options);

let loads = 0; // gives each load a URL that the engine has not cached

/** @returns {Promise<any>} */
async function load(/** @type {string} */ path) {
    const contents = new Uint8Array(await readFile(path)).buffer;
    const blank = { resource: new pc.Texture(app.graphicsDevice), loaded: true };
    const noImage = (/** @type {unknown} */ _, /** @type {Function} */ done) =>
        done(null, Object.assign(new pc.Asset('', 'texture'), blank));
    /** @type {any} */
    const hooks = { image: { processAsync: noImage } };
    const asset = new pc.Asset('model', 'container', { url: `${loads++}.glb`, contents }, undefined, hooks);
    await new Promise((resolve, reject) => {
        asset.once('load', resolve).once('error', reject);
        app.assets.add(asset);
        app.assets.load(asset);
    });
    return asset;
}

/** @returns {pc.Entity} */
function instantiate(/** @type {pc.GraphNode} */ node) {
    const entity = new pc.Entity(node.name, app);
    entity.setLocalPosition(node.getLocalPosition());
    entity.setLocalRotation(node.getLocalRotation());
    entity.setLocalScale(node.getLocalScale());
    for (const child of node.children) entity.addChild(instantiate(child));
    return entity;
}

const layer = (/** @type {string} */ name, /** @type {object} */ state, fields = {}) => ({
    name,
    states: [{ name: 'START' }, { name, speed: 1, loop: true, ...state }],
    transitions: [{ from: 'START', to: name }],
    ...fields,
});

/** @typedef {(anim: pc.AnimComponent, clip: (name: string) => pc.AnimTrack, request: any) => void} Arrange */

/** @type {Arrange} */
function single(anim, clip, request) {
    anim.assignAnimation('Play', clip(request.clip));
}

/** @type {Arrange} */
function layered(anim, clip, request) {
    const children = [0, 1].map((point) => ({ name: `Gait${point}`, point, speed: 1 }));
    const blendTree = { type: pc.ANIM_BLEND_1D, parameter: 'speed', syncAnimations: true, children };
    anim.loadStateGraph({
        layers: [
            layer('Move', { blendTree }),
            layer('Upper', {}, { weight: 0.8 }),
            layer('Hit', {}, { weight: 0.5, blendType: pc.ANIM_LAYER_ADDITIVE }),
        ],
        parameters: { speed: { name: 'speed', type: pc.ANIM_PARAMETER_FLOAT, value: 0.5 } },
    });
    anim.layers[1].mask = { [String(anim.entity.findByName(request.mask)?.path)]: { children: true } };
    anim.assignAnimation('Move.Gait0', clip(request.blended), 'Move');
    anim.assignAnimation('Move.Gait1', clip(request.clip), 'Move');
    anim.assignAnimation('Upper', clip(request.masked), 'Upper');
    anim.assignAnimation('Hit', clip(request.additive), 'Hit');
}

/** @param {any} request @param {Arrange} arrange @param {(anim: pc.AnimComponent) => void} step */
async function crowd(request, arrange, step = (anim) => anim.update(FRAME_TIME)) {
    const asset = await load(request.model);
    const { animations, scenes } = asset.resource.data;
    const clip = (/** @type {string} */ name) =>
        animations.find((/** @type {pc.AnimTrack} */ each) => each.name === name);
    const anims = Array.from({ length: request.count }, (_, i) => {
        const entity = instantiate(scenes[0]);
        app.root.addChild(entity);
        const anim = /** @type {pc.AnimComponent} */ (entity.addComponent('anim', { activate: true }));
        arrange(anim, clip, request);
        anim.update(0);
        anim.update(phase(i));
        return anim;
    });
    const frame = () => {
        for (const anim of anims) {
            step(anim);
            anim.entity.syncHierarchy();
        }
    };
    const destroy = () => {
        for (const anim of anims) anim.entity.destroy();
        asset.unload();
        app.assets.remove(asset);
    };
    return { frame, destroy, units: request.count };
}

await serve(`PlayCanvas ${pc.version}`, {
    play: (request) => crowd(request, single),
    layered: (request) => crowd(request, layered),
    seek: (request) =>
        crowd(request, single, (anim) => {
            const base = anim.layers[0];
            base.activeStateCurrentTime = Math.random() * base.activeStateDuration;
            anim.update(0);
        }),
    load: async (request) => ({
        frame: async () => (await crowd({ ...request, count: 1 }, single)).destroy(),
        units: 1,
    }),
});
