import { useMemo, useState } from 'react';
import { useLive, useStage } from '../play/live.js';
import { player } from '../play/player.js';
import { Button, Field, matches, Search, Slider } from './controls.js';
import { Rows } from './Rows.js';

/** A slider follows its target's animation until it is moved, and then holds the target. */
function Row({ name, node, target }: { name: string; node: number; target: number }) {
  const held = useLive(({ held }) => held.get(name));
  const value = useLive(
    () => player.animator?.pose.weights(Math.min(node, player.animator.model.nodes.length - 1))[target] ?? 0,
  );
  return (
    <Field name={name}>
      <Slider
        label={`Morph ${name}`}
        value={held ?? value}
        min={Math.min(0, Math.floor(held ?? 0))}
        onChange={(to) => player.holdTarget(name, to)}
      />
      <Button
        label={`Release ${name}`}
        disabled={held === undefined}
        onClick={() => player.holdTarget(name, undefined)}
      >
        Release
      </Button>
    </Field>
  );
}

export function Morphs() {
  const { model } = useStage();
  const [query, setQuery] = useState('');
  const targets = useMemo(() => {
    const all = model.nodes.flatMap(({ targets }, node) => targets.map((name, target) => ({ name, node, target })));
    return [...new Map(all.map((each) => [each.name, each])).values()];
  }, [model]);
  const shown = targets.filter(({ name }) => matches(name, query));
  if (!targets.length) return <p className="empty">This model has no morph targets.</p>;
  return (
    <div className="pane morphs">
      <div className="toolbar">
        <Search label="Search morph targets" value={query} onChange={setQuery} />
        <span className="quiet">Move a slider to try a target. It is not saved.</span>
      </div>
      <Rows count={shown.length}>{(index) => <Row {...shown[index]} />}</Rows>
    </div>
  );
}
