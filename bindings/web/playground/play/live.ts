// What the character is doing, copied out many times a second for the interface to show.
import type { Animator, Decision } from 'sinew/studio';
import { create } from 'zustand';
import type { PlacedProblem } from '../document/places.js';
import type { Stage } from './stage.js';

export interface LiveLayer {
  state: string;
  previous: string;
  /** 1 when no fade runs. */
  fade: number;
  cursor: number;
  weight: number;
}

interface Live {
  stage?: Stage;
  problems: PlacedProblem[];
  paused: boolean;
  showJoints: boolean;
  /** The seconds that the take's script has played, while it does. */
  scriptTime?: number;
  /** Into the clip that is previewed. */
  previewTime: number;
  layers: ReadonlyMap<string, LiveLayer>;
  parameters: ReadonlyMap<string, number | boolean>;
  decisions: Decision[];
  /** The clips' latest events. */
  events: string[];
  /** The morph targets that sliders hold. */
  held: ReadonlyMap<string, number>;
}

export const useLive = create<Live>(() => ({
  problems: [],
  paused: matchMedia('(prefers-reduced-motion: reduce)').matches,
  showJoints: false,
  previewTime: 0,
  layers: new Map(),
  parameters: new Map(),
  decisions: [],
  events: [],
  held: new Map(),
}));
export const { getState: live, setState: setLive } = useLive;
export const useStage = (): Stage => useLive(({ stage }) => stage!);

export function observe(animator: Animator): Pick<Live, 'layers' | 'parameters' | 'decisions'> {
  const layers = animator.layers.map((layer): [string, LiveLayer] => {
    const { activeState: state, previousState: previous, transitionProgress: fade, cursor, weight } = layer;
    return [layer.name, { state, previous, fade, cursor, weight }];
  });
  const parameters = new Map(animator.parameters.map(({ name, value }) => [name, value]));
  return { layers: new Map(layers), parameters, decisions: animator.inspect() };
}
