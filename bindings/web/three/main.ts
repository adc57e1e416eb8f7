// three.js loads and draws the character; sinew runs its state graph, masks and morph clips.
import { Animator, loadModel } from 'sinew';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { drive } from './driver.js';

const get = async (name: string) => (await fetch(`../examples/${name}`)).arrayBuffer();
const [file, graph] = await Promise.all([get('character.glb'), get('character.graph.json')]);

export const gltf = await new GLTFLoader().parseAsync(file, '');
export const animator = new Animator(await loadModel(file, { skipMeshes: true }), { graph });
const update = drive(gltf, animator);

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
const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas')!, antialias: true });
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
  update(Math.min((now - (last ?? now)) / 1000, 0.1));
  last = now;
  renderer.render(scene, camera);
});
