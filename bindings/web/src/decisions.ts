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
   * `CONDITION`: one does not hold. `WAITING` and `MISSED`: the exit time is still to come, or will not come again.
   * `SELF`: it leads to the active state. `FADING`: the running cross-fade may not be interrupted by it.
   * `OUTRANKED`: an earlier candidate was taken. `PAUSED`: the layer is.
   */
  verdict: 'TAKEN' | 'CONDITION' | 'WAITING' | 'MISSED' | 'SELF' | 'FADING' | 'OUTRANKED' | 'PAUSED';
  /** For `CONDITION`, the first that fails. */
  condition: FailedCondition | null;
  /** Of the active state. */
  progress: number;
  /** How far into the update's `dt`. */
  time: number;
}

/** @internal */
export function explainUpdate(runtime: Runtime, animator: number, dt: number): Decision[] {
  const { c, heap } = runtime;
  const decisions = runtime.deciding((tell) => c.sinew_animator_explain(animator, dt, tell, 0));
  return decisions.map(({ layer, transition, verdict, condition, value, progress, time }) => {
    const { from, to, conditions } = c.sinew_graph_transition(c.sinew_animator_graph(animator), layer, transition);
    const failed =
      verdict === 'CONDITION' && heap.read(t.sinew_condition, conditions + condition * t.sinew_condition.size);
    return {
      layer: c.sinew_layer_name(animator, layer),
      from: from!,
      to: to!,
      verdict,
      condition: failed ? { ...failed, parameter: failed.parameter!, actual: value } : null,
      progress,
      time,
    };
  });
}
