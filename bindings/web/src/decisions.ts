import * as t from './generated/types.js';
import type { Runtime } from './wasm/runtime.js';

/** A test of a parameter, with what it found. True is 1 and false is 0. */
export interface FailedCondition {
  parameter: string;
  predicate:
    'EQUAL_TO' | 'NOT_EQUAL_TO' | 'LESS_THAN' | 'LESS_THAN_EQUAL_TO' | 'GREATER_THAN' | 'GREATER_THAN_EQUAL_TO';
  value: number;
  /** The parameter, as the layer saw it. */
  actual: number;
}

/** Experimental: why a transition was or was not taken. */
export interface Decision {
  layer: string;
  from: string;
  to: string;
  /**
   * `READY`: the next update will start by taking it. `CONDITION`: one does not hold. `WAITING` and `WINDOW`: its exit
   * time or its window is still to come. `MISSED`: that will not come again.
   * `SELF`: it leads to the active state. `FADING`: the running cross-fade may not be interrupted by it.
   * `OUTRANKED`: an earlier candidate was taken. `PAUSED`: the layer is.
   */
  verdict:
    'TAKEN' | 'READY' | 'CONDITION' | 'WAITING' | 'WINDOW' | 'MISSED' | 'SELF' | 'FADING' | 'OUTRANKED' | 'PAUSED';
  /** The same in words. */
  reason: string;
  /** For `CONDITION`, the first that fails. */
  condition: FailedCondition | null;
  /** Of the active state. */
  progress: number;
  /** How far into the update's `dt`. */
  time: number;
}

/** @internal */
export function readDecisions(runtime: Runtime, animator: number, call: (tell: number) => void): Decision[] {
  const { c, heap } = runtime;
  return runtime.deciding(call).map(({ layer, transition, verdict, reason, condition, value, progress, time }) => {
    const { from, to, conditions } = c.sinew_graph_transition(c.sinew_animator_graph(animator), layer, transition);
    const failed =
      verdict === 'CONDITION' && heap.read(t.sinew_condition, conditions + condition * t.sinew_condition.size);
    return {
      layer: c.sinew_layer_name(animator, layer),
      from: from!,
      to: to!,
      verdict,
      reason,
      condition: failed ? { ...failed, parameter: failed.parameter!, actual: value } : null,
      progress,
      time,
    };
  });
}
