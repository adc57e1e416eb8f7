// Loads a model in @pixiv/three-vrm, the reference that VRM features are compared with.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import * as threeVrm from '@pixiv/three-vrm';
import { Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// The package's types for springs do not resolve as Node resolves modules.
const { VRMLoaderPlugin, VRMNodeConstraintLoaderPlugin, VRMSpringBoneLoaderPlugin } = /** @type {any} */ (threeVrm);

/** Node has no images, and three.js would fetch a buffer's file. */
const withoutBrowser = (/** @type {string} */ folder) => (/** @type {any} */ parser) => {
    const loadEmbedded = parser.loadBuffer.bind(parser);
    parser.loadBuffer = async (/** @type {number} */ index) => {
        const { uri } = parser.json.buffers[index];
        if (!uri) return loadEmbedded(index);
        const data = uri.startsWith('data:') && Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
        return new Uint8Array(data || readFileSync(join(folder, decodeURIComponent(uri)))).buffer;
    };
    return { name: 'without a browser', loadTexture: async () => new Texture() };
};

/**
 * `vrm` is undefined for a file that has springs or node constraints and is no avatar. `nodes` go by glTF's indices.
 * @param {string} path
 * @param {(parser: any) => any} [plugin] one more of three.js's loader
 */
export async function loadInThreeVrm(path, plugin) {
    const bytes = readFileSync(path);
    const loader = new GLTFLoader().register(withoutBrowser(dirname(path)));
    if (/"(VRM|VRMC_vrm)"/.test(bytes.toString('latin1'))) {
        loader.register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }));
    } else {
        loader.register((parser) => new VRMSpringBoneLoaderPlugin(parser));
        loader.register((parser) => new VRMNodeConstraintLoaderPlugin(parser));
    }
    if (plugin) loader.register(plugin);
    const gltf = await loader.parseAsync(new Uint8Array(bytes).buffer, '');
    gltf.scene.updateMatrixWorld(true);
    const { vrm, vrmSpringBoneManager, vrmNodeConstraintManager } = gltf.userData;
    return {
        gltf,
        /** @type {import('three').Object3D[]} */
        nodes: await gltf.parser.getDependencies('node'),
        /** @type {import('@pixiv/three-vrm').VRM | undefined} */
        vrm,
        springs: vrmSpringBoneManager,
        /** @type {import('@pixiv/three-vrm').VRMNodeConstraintManager | undefined} */
        constraints: vrmNodeConstraintManager,
    };
}
