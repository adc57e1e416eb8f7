import { put } from '../document/edits.js';
import { useStage } from '../play/live.js';
import { edit } from '../work/store.js';
import { Section, Switch, wrappable } from './controls.js';

/** With more, the switches would bury the rest of the panel. */
const MOST_LISTED = 100;

/** The take's `hidden`, for a character that comes holding every weapon at once. */
export function Meshes() {
  const { model, skeleton, take } = useStage();
  const nodes = [...new Set(model.parts.map(({ node }) => node))];
  const hidden = new Set(take.characters[0].hiddenParts?.map((part) => model.parts[part].node));
  if (nodes.length < 2 || nodes.length > MOST_LISTED) return null;
  const show = (node: number, shown: boolean) => {
    // A name hides its node's whole branch.
    const names = (
      shown ? [...hidden].filter((each) => !skeleton.lineage(node).includes(each)) : [...hidden, node]
    ).map((each) => skeleton.keyOf(each));
    edit((_, draft) => put(draft, 'hidden', names.length ? names : undefined));
  };
  return (
    <Section title="Meshes in the picture">
      {nodes.map((node) => (
        <label className="line" key={node}>
          <span className="fill">{wrappable(skeleton.keyOf(node))}</span>
          <Switch
            label={`Show ${skeleton.keyOf(node)}`}
            value={!hidden.has(node)}
            onChange={(shown) => show(node, shown)}
          />
        </label>
      ))}
    </Section>
  );
}
