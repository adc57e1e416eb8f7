import { Trash2 } from 'lucide-react';
import type { MaskJson } from '../../document/graph.js';
import { useLive, useStage } from '../../play/live.js';
import { player } from '../../play/player.js';
import { useEditor, useGraph, useLayer } from '../../work/store.js';
import { Button, Field, rounded, Section, Slider } from '../controls.js';
import { ProblemsAt } from '../Problems.js';
import type { Weights } from './rows.js';

interface Props {
  node: number | undefined;
  weights: Weights;
  setMask: (mask: MaskJson, control?: string) => void;
}

function Influence({ layer, node }: { layer: string; node: number }) {
  const value = useLive(() => {
    const playing = player.findLayer(layer);
    return playing && node < playing.animator.model.nodes.length ? rounded(playing.influence(node), 2) : 0;
  });
  return (
    <Field name={layer}>
      <meter aria-label={`Influence of ${layer}`} value={value} />
      <span className="fixed">{value.toFixed(2)}</span>
    </Field>
  );
}

function Chosen({ node, weights, setMask }: Props & { node: number }) {
  const { skeleton, model } = useStage();
  const { layers } = useGraph();
  const { mask } = useLayer();
  const { name, targets } = model.nodes[node];
  const ticked = targets.filter((_, target) => weights.targets[node][target] > 0);
  const only = ticked.length && !weights.nodes[node] ? ticked : undefined;
  const own = Math.max(weights.nodes[node], ...weights.targets[node]);
  return (
    <>
      <Section title={name || `#${node}`} className="named">
        <p className="quiet">{model.nodePath(node)}</p>
        <Field name="Branch" help="The weight of this node and all below it">
          <Slider
            label="Weight of the branch"
            bounded
            value={weights.nodes[node]}
            onChange={(to) => setMask(skeleton.withBranch(mask, node, to), `branch ${node}`)}
          />
        </Field>
        <Field name={only ? 'Its ticked targets' : 'This node alone'}>
          <Slider
            label="Weight of the node alone"
            bounded
            value={own}
            onChange={(to) => setMask(skeleton.withNode(mask, node, to, only), `node ${node}`)}
          />
        </Field>
      </Section>
      <Section title="Driven now by">
        {layers.map((layer, index) => (
          <Influence key={index} layer={layer.name} node={node} />
        ))}
      </Section>
    </>
  );
}

export function NodeInspector({ node, ...rest }: Props) {
  const { skeleton, model } = useStage();
  const { name, mask } = useLayer();
  const layer = useEditor(({ layer }) => layer);
  const count = rest.weights.nodes.filter(Boolean).length;
  const without = (key: string) => Object.fromEntries(Object.entries(mask!).filter(([each]) => each !== key));
  return (
    <div className="inspector">
      <Section title={`Mask of ${name}`} className="named">
        <p className="quiet">
          The layer may move {count} of {model.nodes.length} nodes.{' '}
          {node === undefined &&
            "A tick takes a whole branch. For a part of the body, press None and tick its top joint. The squares show each layer's mask."}
        </p>
        <ProblemsAt at={(place) => place.layer === layer && place.mask} />
        {Object.keys(mask ?? {})
          .filter((key) => skeleton.find(key) < 0)
          .map((key) => (
            <p className="line" key={key}>
              <span className="fill">
                {key} <span className="quiet">is no node</span>
              </span>
              <Button icon={Trash2} label={`Remove ${key} from the mask`} onClick={() => rest.setMask(without(key))} />
            </p>
          ))}
      </Section>
      {node !== undefined && <Chosen node={node} {...rest} />}
    </div>
  );
}
