// Small VRM avatars and VRM animations, made from a seed.
import { Quaternion, Vector3 } from 'three';

/** Each role's parent, and its place in a T-pose that faces +Z. @type {[string, string, number[]][]} */
const BONES = [
    ['hips', '', [0, 1, 0]],
    ['spine', 'hips', [0, 1.15, 0]],
    ['chest', 'spine', [0, 1.3, 0]],
    ['neck', 'chest', [0, 1.5, 0]],
    ['head', 'neck', [0, 1.6, 0]],
];
for (const [side, x] of /** @type {const} */ ([
    ['left', 1],
    ['right', -1],
]))
    BONES.push(
        [`${side}Eye`, 'head', [0.03 * x, 1.68, 0.07]],
        [`${side}UpperArm`, 'chest', [0.18 * x, 1.45, 0]],
        [`${side}LowerArm`, `${side}UpperArm`, [0.45 * x, 1.45, 0]],
        [`${side}Hand`, `${side}LowerArm`, [0.7 * x, 1.45, 0]],
        [`${side}UpperLeg`, 'hips', [0.1 * x, 0.95, 0]],
        [`${side}LowerLeg`, `${side}UpperLeg`, [0.1 * x, 0.5, 0]],
        [`${side}Foot`, `${side}LowerLeg`, [0.1 * x, 0.08, 0]],
    );

export const ROLES = BONES.map(([role]) => role);
export const FACE = BONES.length;
const TARGETS = 6;
/** VRM 1.0's presets, with 0.x's names for them. */
const PRESETS = Object.entries({
    happy: 'joy',
    angry: 'angry',
    sad: 'sorrow',
    relaxed: 'fun',
    aa: 'a',
    oh: 'o',
    blink: 'blink',
    blinkLeft: 'blink_l',
    lookUp: 'lookup',
    lookDown: 'lookdown',
    lookLeft: 'lookleft',
    lookRight: 'lookright',
});

/** Numbers from `low` to `high`. @param {number} seed */
export function dice(seed) {
    return (low = 0, high = 1) => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return low + ((high - low) * seed) / 2 ** 32;
    };
}

/** @param {ReturnType<typeof dice>} roll */
export const someTurn = (roll, most = 1) =>
    new Quaternion(roll(-most, most), roll(-most, most), roll(-most, most), 1).normalize();

/** @param {() => Quaternion} turn each joint's axes @param {number} front +1 or -1 along Z */
function skeleton(turn, front) {
    const turns = BONES.map(turn);
    const places = BONES.map(([, , [x, y, z]]) => new Vector3(x * front, y, z * front));
    return BONES.map(([name, parent], i) => {
        const above = ROLES.indexOf(parent);
        const back = above < 0 ? new Quaternion() : turns[above].clone().invert();
        const offset = places[i].clone().sub(places[above] ?? new Vector3());
        const children = BONES.flatMap((bone, child) => (bone[1] === name ? [child] : []));
        return /** @type {Record<string, unknown>} */ ({
            name,
            translation: offset.applyQuaternion(back).toArray(),
            rotation: back.multiply(turns[i]).toArray(),
            ...(children.length && { children }),
        });
    });
}

/** A glTF document with one accessor for each list of floats. @param {[string, number[]][]} lists */
function document(lists) {
    const bytes = Buffer.from(new Float32Array(lists.flatMap(([, floats]) => floats)).buffer);
    let offset = 0;
    const accessors = lists.map(([type, floats]) => {
        const width = type === 'SCALAR' ? 1 : Number(type[3]);
        const bound = (/** @type {typeof Math.min} */ pick) =>
            Array.from({ length: width }, (_, k) => Math.fround(pick(...floats.filter((_, i) => i % width === k))));
        const byteOffset = (offset += 4 * floats.length) - 4 * floats.length;
        const count = floats.length / width;
        return {
            bufferView: 0,
            byteOffset,
            componentType: 5126,
            type,
            count,
            min: bound(Math.min),
            max: bound(Math.max),
        };
    });
    return {
        asset: { version: '2.0' },
        buffers: [
            { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` },
        ],
        bufferViews: [{ buffer: 0, byteLength: bytes.length }],
        accessors,
        scene: 0,
    };
}

/** @param {ReturnType<typeof dice>} roll @param {boolean} byBones */
function extensionOf1(roll, byBones) {
    const override = () => ['none', 'none', 'none', 'blend', 'blend', 'block'][Math.floor(roll(0, 6))];
    const expression = (emotion = true) => ({
        morphTargetBinds: [0, 1].map(() => ({ node: FACE, index: Math.floor(roll(0, TARGETS)), weight: roll() })),
        materialColorBinds: [
            {
                material: 0,
                type: roll() < 0.5 ? 'color' : 'emissionColor',
                targetValue: [roll(), roll(), roll(), roll()],
            },
        ],
        isBinary: roll() < 0.25,
        ...(emotion && { overrideBlink: override(), overrideLookAt: override(), overrideMouth: override() }),
    });
    const range = () => ({ inputMaxValue: roll(20, 90), outputScale: byBones ? roll(5, 30) : roll(0.5, 1.2) });
    return {
        specVersion: '1.0',
        meta: { name: 'Test', authors: ['sinew'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
        humanoid: { humanBones: Object.fromEntries(ROLES.map((role, node) => [role, { node }])) },
        expressions: {
            preset: Object.fromEntries(PRESETS.map(([name], i) => [name, expression(i < 4)])),
            custom: { smug: expression() },
        },
        lookAt: {
            type: byBones ? 'bone' : 'expression',
            offsetFromHeadBone: [0, 0.08, 0.05],
            rangeMapHorizontalInner: range(),
            rangeMapHorizontalOuter: range(),
            rangeMapVerticalDown: range(),
            rangeMapVerticalUp: range(),
        },
    };
}

/** @param {ReturnType<typeof dice>} roll @param {boolean} byBones */
function extensionOf0(roll, byBones) {
    const group = (/** @type {string} */ name, /** @type {string} */ presetName) => ({
        name,
        presetName,
        binds: [0, 1].map(() => ({ mesh: 0, index: Math.floor(roll(0, TARGETS)), weight: roll(0, 100) })),
        materialValues: [
            { materialName: 'skin', propertyName: '_Color', targetValue: [roll(), roll(), roll(), roll()] },
        ],
        isBinary: roll() < 0.25,
    });
    const range = () => ({ xRange: roll(20, 90), yRange: byBones ? roll(5, 30) : roll(0.5, 1.2) });
    return {
        meta: {},
        humanoid: { humanBones: ROLES.map((bone, node) => ({ bone, node })) },
        blendShapeMaster: {
            blendShapeGroups: [...PRESETS.map(([, old]) => group(old.toUpperCase(), old)), group('smug', 'unknown')],
        },
        firstPerson: {
            firstPersonBone: ROLES.indexOf('head'),
            firstPersonBoneOffset: { x: 0, y: 0.08, z: 0.05 },
            lookAtTypeName: byBones ? 'Bone' : 'BlendShape',
            lookAtHorizontalInner: range(),
            lookAtHorizontalOuter: range(),
            lookAtVerticalDown: range(),
            lookAtVerticalUp: range(),
        },
    };
}

/**
 * One of version 0 faces -Z and has no rest rotations. The joints of the other have any axes.
 * @param {number} seed @param {0 | 1} version @param {boolean} byBones
 * @returns {any}
 */
export function avatar(seed, version, byBones) {
    const roll = dice(seed);
    const extensions = version ? { VRMC_vrm: extensionOf1(roll, byBones) } : { VRM: extensionOf0(roll, byBones) };
    const targets = Array.from({ length: TARGETS }, () => ({ POSITION: 0 }));
    return {
        ...document([['VEC3', [0, 0, 0, 0.1, 0, 0, 0, 0.1, 0]]]),
        extensionsUsed: Object.keys(extensions),
        extensions,
        scenes: [{ nodes: [0, FACE] }],
        nodes: [...skeleton(() => someTurn(roll, version), version ? 1 : -1), { name: 'Face', mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0, targets }] }],
        materials: [
            {
                name: 'skin',
                pbrMetallicRoughness: { baseColorFactor: [0.8, 0.6, 0.4, 1] },
                emissiveFactor: [0.1, 0, 0],
            },
        ],
    };
}

/** One second, in which the spine, an arm and the head turn, "happy" and "smug" change, and the gaze wanders. @param {number} seed */
export function animation(seed) {
    const roll = dice(seed);
    const nodes = skeleton(() => someTurn(roll), 1);
    const turned = ['spine', 'head', 'leftUpperArm', 'leftLowerArm'].map((role) => ROLES.indexOf(role));
    const keys = (/** @type {() => number[]} */ key) => [0, 1, 2].flatMap(key);
    const rest = (/** @type {number} */ node) =>
        new Quaternion().fromArray(/** @type {number[]} */ (nodes[node].rotation));
    /** @type {[number, string, string, number[]][]} */
    const curves = [
        ...turned.map(
            (node) =>
                /** @type {[number, string, string, number[]]} */ ([
                    node,
                    'rotation',
                    'VEC4',
                    keys(() => rest(node).multiply(someTurn(roll, 0.2)).toArray()),
                ]),
        ),
        [FACE, 'translation', 'VEC3', keys(() => [roll(), 0, 0])],
        [FACE + 1, 'translation', 'VEC3', keys(() => [roll(), 0, 0])],
        [FACE + 2, 'rotation', 'VEC4', keys(() => someTurn(roll, 0.3).toArray())],
    ];
    const bones = ROLES.map((role, node) => [role, { node }]).filter(([role]) => !`${role}`.endsWith('Eye'));
    return {
        ...document([
            ['SCALAR', [0, 0.5, 1]],
            ...curves.map(([, , type, floats]) => /** @type {[string, number[]]} */ ([type, floats])),
        ]),
        extensionsUsed: ['VRMC_vrm_animation'],
        extensions: {
            VRMC_vrm_animation: {
                specVersion: '1.0',
                humanoid: { humanBones: Object.fromEntries(bones) },
                expressions: { preset: { happy: { node: FACE } }, custom: { smug: { node: FACE + 1 } } },
                lookAt: { node: FACE + 2 },
            },
        },
        scenes: [{ nodes: [0, FACE, FACE + 1, FACE + 2] }],
        nodes: [...nodes, { name: 'happy' }, { name: 'smug' }, { name: 'lookAt' }],
        animations: [
            {
                channels: curves.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
                samplers: curves.map((_, i) => ({ input: 0, output: i + 1 })),
            },
        ],
    };
}
