// The built-in demos: which take each plays, and what a click on its picture does.
import type { Animator } from 'sinew/studio';

export interface Behaviour {
  click?: () => void;
  hint: () => string;
}

export interface Demo {
  title: string;
  take: string;
  begin: (animator: Animator) => Behaviour;
}

function arm(animator: Animator): Behaviour {
  const wrist = animator.findLayer('Wrist');
  // A click during a fade turns it round; at any other time it heads for the farther end.
  let goal = 0;
  let fading = false;
  let last = wrist.weight;
  return {
    click() {
      goal = 1 - (fading ? goal : Math.round(wrist.weight));
      wrist.blendToWeight(goal, 0.5);
      fading = true;
    },
    hint() {
      if (wrist.weight === goal || Math.abs(wrist.weight - goal) > Math.abs(last - goal)) fading = false;
      last = wrist.weight;
      return `Wrist layer weight: ${wrist.weight.toFixed(2)}. Click or tap to fade it in or out.`;
    },
  };
}

function character(animator: Animator): Behaviour {
  animator.setParameter('speed', 0.7);
  return {
    click: () => animator.setTrigger(animator.getParameter('aim') ? 'shoot' : 'jump'),
    hint: () => `Click or tap to ${animator.getParameter('aim') ? 'shoot' : 'jump'}.`,
  };
}

function cycleClips(animator: Animator): Behaviour {
  const { baseLayer: layer, clips } = animator;
  if (!clips.length) return { hint: () => 'This model has no clips.' };
  return {
    click: () => layer.playAnim((clips.indexOf(layer.activeState) + 1) % clips.length, { blendDuration: 0.3 }),
    hint: () => `Playing ${layer.activeState}. Click or tap for the next clip.`,
  };
}

/** For a visitor's own graph, which a click should not leave. */
export function showState(animator: Animator): Behaviour {
  return { hint: () => `${animator.baseLayer.name} is in ${animator.baseLayer.activeState}.` };
}

/** For a visitor's own model, which has a graph if it is a cooked take. */
export function showAsItCame(animator: Animator): Behaviour {
  return animator.layers.some((layer) => layer.states.length) ? showState(animator) : cycleClips(animator);
}

export const DEMOS: Record<string, Demo> = {
  arm: { title: 'Robot arm', take: 'examples/arm.take.json', begin: arm },
  character: { title: 'Character', take: 'examples/character.take.json', begin: character },
  morph: { title: 'Morph targets', take: 'examples/shape.take.json', begin: cycleClips },
};
