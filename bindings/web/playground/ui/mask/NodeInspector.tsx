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

/** What a layer gives to a node's pose, once the later layers have overwritten their part. */
function shareOf(name: string, node: number): number {
  const { layers = [], model } = player.animator ?? {};
  const [own, ...later] = layers.slice(layers.findIndex((each) => each.name === name));
  if (own?.name !== name || node >= model!.nodes.length) return 0;
  const overwriting = later.filter(({ blendType }) => blendType !== 'ADDITIVE');
  return overwriting.reduce((share, each) => share * (1 - each.influence(node)), own.influence(node));
}

function Influence({ layer, node }: { layer: string; node: number }) {
  const value = useLive(() => rounded(shareOf(layer, node), 2));
  return (
    <Field name={layer}>
      <meter aria-label={`Influence of ${layer}`} value={value} />
      <span className="fixed percent">{Math.round(100 * value)}%</span>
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
      {node !== undefined && <Chosen node={node} {...rest} />}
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
    </div>
  );
}
