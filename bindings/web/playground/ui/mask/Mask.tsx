import { Check, ChevronDown, ChevronRight, Minus } from 'lucide-react';
import { useEffect, useMemo, useState, type KeyboardEvent } from 'react';
import { put } from '../../document/edits.js';
import type { MaskJson } from '../../document/graph.js';
import { useStage } from '../../play/live.js';
import { agreed, editLayer, setEditor, useEditor, useGraph, useLayer } from '../../work/store.js';
import { Button, Search, stepFor, wrappable } from '../controls.js';
import { LayerMenu } from '../Layers.js';
import { useNarrow } from '../narrow.js';
import { Rows } from '../Rows.js';
import { NodeInspector } from './NodeInspector.js';
import { coverage, visibleRows, type TreeRow } from './rows.js';

/** Deeper rows are indented no further, so that their names keep room. */
const DEEPEST_INDENT = 14;
const MOST_LAYER_MARKS = 8;

const setMask = (mask: MaskJson | undefined, control?: string) =>
  editLayer((layer) => put(layer, 'mask', mask), control);

export function Mask() {
  const { skeleton, model } = useStage();
  const { layers } = useGraph();
  const layer = useLayer();
  const isNarrow = useNarrow();
  const node = useEditor(({ node }) => (node !== undefined && node < model.nodes.length ? node : undefined));
  const [target, setTarget] = useState<number>();
  const [query, setQuery] = useState('');
  const [closed, setClosed] = useState<ReadonlySet<number>>(new Set());
  const rows = useMemo(() => visibleRows(skeleton, closed, query), [skeleton, closed, query]);
  const masks = JSON.stringify(layers.map(({ mask }) => mask));
  const weighed = useMemo(() => layers.map(({ mask }) => skeleton.weigh(mask)), [skeleton, masks]);
  const weights = weighed[layers.indexOf(layer)];
  const covered = useMemo(() => coverage(skeleton, weights), [skeleton, weights]);
  const exact = rows.findIndex((row) => row.node === node && row.target === target);
  const cursor = exact >= 0 ? exact : rows.findIndex((row) => row.node === node);

  // A joint that is clicked in the picture may be folded away, or not among those searched for.
  useEffect(() => {
    if (node === undefined || cursor >= 0) return;
    const opened = new Set(closed);
    for (let above = node; above >= 0; above = model.nodes[above].parent) opened.delete(above);
    setClosed(opened);
    setQuery('');
  }, [node]);

  const choose = (row: TreeRow | undefined) => row && (setEditor({ node: row.node }), setTarget(row.target));
  const setOpen = ({ node }: TreeRow, open: boolean) =>
    setClosed(new Set(open ? [...closed].filter((each) => each !== node) : [...closed, node]));
  const tick = ({ node, target }: TreeRow) => {
    if (target === undefined) return setMask(skeleton.withBranch(layer.mask, node, covered[node] === true ? 0 : 1));
    const own = weights.targets[node];
    const names = model.nodes[node].targets.filter((_, each) => own[each] > 0 !== (each === target));
    const weight = names.length ? Math.max(...own) || 1 : 0;
    setMask(
      skeleton.withNode(layer.mask, node, Number(weight.toFixed(4)), names.length % own.length ? names : undefined),
    );
  };
  const replace = async (mask: MaskJson | undefined) => {
    const entries = Object.keys(layer.mask ?? {}).length;
    const text = `Its ${entries} ticks and weights go. Undo brings them back.`;
    if (entries < 2 || (await agreed(`Replace the mask of ${layer.name}?`, text, 'Replace'))) setMask(mask);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[cursor];
    const next = stepFor(event.key, cursor, rows.length);
    if (next !== undefined) choose(rows[next]);
    else if (row && [' ', 'Enter'].includes(event.key)) tick(row);
    else if (row && ['ArrowLeft', 'ArrowRight'].includes(event.key)) setOpen(row, event.key === 'ArrowRight');
    else return;
    event.preventDefault();
  };

  const drawRow = (index: number) => {
    const row = rows[index];
    const weightIn = ({ nodes, targets }: typeof weights) =>
      row.target === undefined ? nodes[row.node] : targets[row.node][row.target];
    const weight = weightIn(weights);
    const checked = row.target === undefined ? covered[row.node] : weight > 0;
    const Chevron = row.open ? ChevronDown : ChevronRight;
    const name = row.name || `#${row.node}`;
    const { parent } = model.nodes[row.node];
    const above = row.target !== undefined ? row.node : parent;
    return (
      <div
        id={`mask-row-${index}`}
        role="treeitem"
        aria-label={name}
        aria-level={row.depth + 1}
        aria-checked={checked}
        aria-expanded={row.open}
        aria-selected={index === cursor}
        style={{ paddingLeft: 4 + 12 * Math.min(row.depth, DEEPEST_INDENT) }}
        onClick={() => choose(row)}
      >
        <span className="fold" onClick={() => setOpen(row, !row.open)}>
          {row.open !== undefined && <Chevron size={14} />}
        </span>
        <span className="tick" onClick={() => tick(row)}>
          {checked === 'mixed' ? <Minus size={12} /> : checked && <Check size={12} />}
        </span>
        <span className="fill">
          {wrappable(name)} {row.target !== undefined && <span className="badge">morph</span>}
          {query && above >= 0 && <span className="quiet"> in {model.nodes[above].name}</span>}
        </span>
        {weight > 0 && weight < 1 && <span className="badge">{weight.toFixed(2)}</span>}
        {weighed.slice(0, MOST_LAYER_MARKS).map((each, place) => (
          <i
            key={place}
            className={each === weights ? 'own' : ''}
            title={`${layers[place].name}: ${weightIn(each).toFixed(2)}`}
            style={{ opacity: 0.12 + 0.88 * weightIn(each) }}
          />
        ))}
      </div>
    );
  };

  return (
    <div className="split">
      <div className="pane">
        <div className="toolbar">
          <LayerMenu />
          <Search label="Search nodes and morph targets" short={isNarrow} value={query} onChange={setQuery} />
          <Button label="Tick all" onClick={() => replace(undefined)}>
            All
          </Button>
          <Button label="Tick none" onClick={() => replace({})}>
            None
          </Button>
        </div>
        {!rows.length && <p className="empty">Nothing has that name.</p>}
        <Rows
          role="tree"
          tabIndex={0}
          aria-label={`Mask of ${layer.name}`}
          onKeyDown={onKeyDown}
          aria-activedescendant={cursor < 0 ? undefined : `mask-row-${cursor}`}
          count={rows.length}
          reveal={cursor}
        >
          {drawRow}
        </Rows>
      </div>
      <NodeInspector node={node} weights={weights} setMask={setMask} />
    </div>
  );
}
