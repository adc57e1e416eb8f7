// three.js loads and draws the character; sinew runs its state graph, masks and morph clips.
import { Animator, loadModel } from 'sinew';
import { createMixer } from 'sinew/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const canvas = document.querySelector('canvas')!;
const context = canvas.getContext('webgl2', { antialias: true });
if (!context) throw new Error('this browser has no WebGL 2, or has it turned off.');

async function get(name: string): Promise<ArrayBuffer> {
  const response = await fetch(`../examples/${name}`).catch(() => undefined);
  if (!response?.ok) throw new Error(`examples/${name} could not be fetched (${response?.status ?? 'no answer'}).`);
  return response.arrayBuffer();
}
const [file, graph] = await Promise.all([get('character.glb'), get('character.graph.json')]);

export const animator = new Animator(await loadModel(file, { skipMeshes: true, name: 'character.glb' }), { graph });
export const gltf = await new GLTFLoader().parseAsync(file, '');
const mixer = await createMixer(gltf, animator);

for (const input of document.querySelectorAll('input')) {
  const set = () => animator.setParameter(input.name, input.type === 'range' ? input.valueAsNumber : input.checked);
  input.addEventListener('input', set);
  set();
}
for (const button of document.querySelectorAll('button')) {
  button.addEventListener('click', () => animator.setTrigger(button.name));
}

const sun = new THREE.DirectionalLight(0xffffff, 2.2);
sun.position.set(2, 4, 3);
sun.castShadow = true;
Object.assign(sun.shadow.camera, { left: -1.5, right: 1.5, top: 2, bottom: -1 });
sun.shadow.normalBias = 0.02;
const floor = new THREE.Mesh(new THREE.CircleGeometry(1.3, 64), new THREE.MeshLambertMaterial({ color: 0x3a4052 }));
floor.rotation.x = -Math.PI / 2;
floor.receiveShadow = true;
gltf.scene.traverse((object) => Object.assign(object, { castShadow: true, frustumCulled: false }));
const scene = new THREE.Scene().add(gltf.scene, floor, sun, new THREE.HemisphereLight(0xdde6ff, 0x554a44, 1.6));
scene.background = new THREE.Color(0x222632);

const camera = new THREE.PerspectiveCamera(35);
camera.position.set(1.7, 1.3, 2.7);
camera.lookAt(0, 0.65, 0);
const renderer = new THREE.WebGLRenderer({ canvas, context });
renderer.shadowMap.enabled = true;

function resize(): void {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

let last: number | undefined;
renderer.setAnimationLoop((now) => {
  mixer.update(Math.min((now - (last ?? now)) / 1000, 0.1));
  last = now;
  renderer.render(scene, camera);
});
