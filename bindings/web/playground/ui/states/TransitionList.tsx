import type { allTransitions } from '../../document/graph.js';
import { select, useLayer } from '../../work/store.js';
import { transitionInWords, useVerdict } from './words.js';

type Link = ReturnType<typeof allTransitions>[number];

function Row({ owner, index, transition }: Link) {
  const verdict = useVerdict(useLayer(), transition);
  return (
    <button type="button" className="choice" onClick={() => select({ transition: { owner, index } })}>
      <b>
        {transition.from} → {transition.to}
      </b>
      <span>{verdict ?? transitionInWords(transition)}</span>
    </button>
  );
}

/** Each with why it is not taken now, if it could be, and else with its conditions. */
export function TransitionList({ links }: { links: Link[] }) {
  return links.map((link) => <Row key={`${link.owner} ${link.index}`} {...link} />);
}
