// Small files with springs of each version of VRM. Their one clip sways the body for two seconds.

const SWAY_KEYS = 61;

/** @type {(angle: number, axis: number[]) => number[]} */
const turn = (angle, axis) => [...axis.map((part) => part * Math.sin(angle / 2)), Math.cos(angle / 2)];

/** @type {(nodes: object[], extensions: Record<string, object>, ...more: string[]) => any} */
function swaying(nodes, extensions, ...more) {
    const times = Array.from({ length: SWAY_KEYS }, (_, i) => i / 30);
    const turns = times.flatMap((time) => turn(0.5 * Math.sin(2 * Math.PI * time), [0.6, 0, 0.8]));
    const bytes = Buffer.from(Float32Array.from([...times, ...turns]).buffer);
    const floats = { bufferView: 0, componentType: 5126, count: SWAY_KEYS };
    return {
        asset: { version: '2.0' },
        extensionsUsed: [...Object.keys(extensions), ...more],
        extensions,
        scene: 0,
        scenes: [{ nodes: [0] }],
        nodes,
        animations: [
            {
                name: 'Sway',
                channels: [{ sampler: 0, target: { node: 0, path: 'rotation' } }],
                samplers: [{ input: 0, output: 1 }],
            },
        ],
        accessors: [
            { ...floats, type: 'SCALAR', min: [0], max: [2] },
            { ...floats, type: 'VEC4', byteOffset: 4 * SWAY_KEYS },
        ],
        bufferViews: [{ buffer: 0, byteLength: bytes.length }],
        buffers: [
            { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` },
        ],
    };
}

/** Five strands of three bones, with turned rest poses, that meet a collider of each kind. One has a centre. */
export function version1() {
    /** @type {any[]} */
    const nodes = [{ name: 'Body', translation: [0, 1, 0], children: [] }];
    const springs = [0, 1, 2, 3, 4].map((strand) => {
        const first = nodes.length;
        nodes[0].children.push(first);
        for (let i = 0; i < 4; i++) {
            const translation = i ? [0.02, -0.2, 0] : [strand - 2, 0.5, 0.1];
            const children = i < 3 ? [first + i + 1] : undefined;
            nodes.push({ name: `Strand${strand}_${i}`, translation, rotation: turn(0.2, [1, 0, 0]), children });
        }
        const joints = [0, 1, 2, 3].map((i) => ({
            node: first + i,
            stiffness: 2 - i / 2,
            dragForce: 0.3 + i / 10,
            hitRadius: 0.03,
            gravityPower: 0.4,
            gravityDir: [0.6, -0.8, 0],
        }));
        return { name: `Strand${strand}`, joints, colliderGroups: [strand], center: strand === 1 ? 0 : undefined };
    });
    const extended = (/** @type {object} */ shape) => ({
        node: 0,
        shape: { sphere: { offset: [0, -1000, 0], radius: 0 } },
        extensions: { VRMC_springBone_extended_collider: { specVersion: '1.0', shape } },
    });
    const colliders = [
        { node: 0, shape: { sphere: { offset: [-1.6, 0, 0], radius: 0.3 } } },
        { node: 0, shape: { capsule: { offset: [-0.8, 0.1, -0.5], tail: [-0.8, 0.1, 0.5], radius: 0.12 } } },
        extended({ plane: { offset: [0.1, 0, 0], normal: [-1, 0, 0] } }),
        extended({ sphere: { offset: [0.9, 0.2, 0], radius: 0.45, inside: true } }),
        extended({ capsule: { offset: [2, 0.5, 0], tail: [2, -0.5, 0], radius: 0.2, inside: true } }),
    ];
    const colliderGroups = colliders.map((_, i) => ({ colliders: [i] }));
    const VRMC_springBone = { specVersion: '1.0', colliders, colliderGroups, springs };
    return swaying(nodes, { VRMC_springBone }, 'VRMC_springBone_extended_collider');
}

/** Hair that forks, with children that are out of order and share a name. */
export function version0() {
    const nodes = [
        { name: 'Body', translation: [0, 1, 0], children: [1] },
        { name: 'Hair', translation: [0, 0.5, 0.1], children: [4, 2] },
        { name: 'Lock', translation: [0.1, -0.1, 0.05], children: [3] },
        { name: 'End', translation: [0, -0.2, 0] },
        { name: 'Lock', translation: [-0.05, -0.2, 0.05], children: [5] },
        { name: 'End', translation: [0, -0.2, 0] },
    ];
    const group = { comment: 'Hair', bones: [1], center: -1, colliderGroups: [0], hitRadius: 0.02 };
    const forces = { stiffiness: 1.5, dragForce: 0.4, gravityPower: 0.2, gravityDir: { x: 0, y: -1, z: 0 } };
    const colliderGroups = [{ node: 0, colliders: [{ offset: { x: 0, y: 0.15, z: 0.1 }, radius: 0.18 }] }];
    return swaying(nodes, { VRM: { secondaryAnimation: { boneGroups: [{ ...group, ...forces }], colliderGroups } } });
}
