import { ChevronRight, GitFork, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { put } from '../../document/edits.js';
import { findState, freeName, isNumeric, treeParameters, type Child, type Graph } from '../../document/graph.js';
import type { State, Tree } from '../../document/graph.js';
import { clipsIn, counted } from '../../document/removals.js';
import { addChild, axesOf, childName, nestChild, pointOf, removeChild, setTreeType } from '../../document/trees.js';
import type { Point } from '../../document/trees.js';
import { useStage } from '../../play/live.js';
import { editLayer, removeAsking, useGraph } from '../../work/store.js';
import { Button, Field, NumberInput } from '../controls.js';
import { Picker, Select } from '../Menu.js';
import { Plot } from './Plot.js';
import { TREE_TYPES } from './words.js';

/** The trees from a state's top one down a path of children, as far as that leads. */
function along(top: Tree, [next, ...rest]: number[]): Child[] {
  const child = top.children?.[next];
  return child?.children ? [top, ...along(child, rest)] : [top];
}

export function TreeEditor({ state }: { state: State }) {
  const clips = useStage().clips.map(({ name }) => name);
  const numbers = useGraph()
    .parameters.filter(isNumeric)
    .map(({ name }) => name);
  const [wanted, setPath] = useState<number[]>([]);
  const trail = along(state.blendTree!, wanted);
  const [tree, path] = [trail.at(-1)!, wanted.slice(0, trail.length - 1)];
  const [axes, children, parameters] = [axesOf(tree), tree.children ?? [], treeParameters(tree)];
  const change = (apply: (draft: Tree, graph: Graph) => unknown, control?: string) =>
    editLayer((layer, graph) => apply(along(findState(layer, state.name)!.blendTree!, path).at(-1)!, graph), control);
  const movePoint = (index: number, point: Point) =>
    change((draft) => (draft.children![index].point = axes === 1 ? point[0] : point), `point ${index}`);
  const parameterMenu = (index: number, label: string) => (
    <Select
      label={label}
      value={parameters[index]}
      options={numbers}
      onChange={(name) =>
        change((draft) => (draft.parameters ? (draft.parameters[index] = name!) : (draft.parameter = name)))
      }
    />
  );
  const setClip = (index: number, clip: string) =>
    change(({ children }) => {
      const child = children![index];
      child.name = freeName(clip, children!.filter((each) => each !== child).map(childName));
      put(child, 'clip', child.name === clip ? undefined : clip);
    });
  const drawChild = (child: Child, index: number) => {
    const [label, point] = [`Child ${index + 1}`, pointOf(child)];
    const remove = () =>
      removeAsking(childName(child), counted(clipsIn(child), 'blended clip'), () =>
        change((draft) => removeChild(draft, index)),
      );
    const open = () => setPath([...path, index]);
    return (
      <div className="line child" key={index}>
        {child.children ? (
          <Button icon={ChevronRight} className="fill" onClick={open}>
            {childName(child)}
          </Button>
        ) : (
          <Select
            label={`${label} clip`}
            value={child.clip ?? child.name}
            options={clips}
            onChange={(clip) => setClip(index, clip!)}
          />
        )}
        {axes > 0 && (
          <NumberInput label={`${label} x`} value={point[0]} onChange={(x) => movePoint(index, [x!, point[1]])} />
        )}
        {axes > 1 && (
          <NumberInput label={`${label} y`} value={point[1]} onChange={(y) => movePoint(index, [point[0], y!])} />
        )}
        {!axes && parameterMenu(index, `${label} parameter`)}
        {!child.children && (
          <Button
            icon={GitFork}
            className="plain"
            label={`Make child ${index + 1} a tree`}
            onClick={() => (change((draft, graph) => nestChild(graph, draft.children![index])), open())}
          />
        )}
        <Button
          icon={Trash2}
          className="plain"
          label={`Remove child ${index + 1}`}
          disabled={children.length < 2}
          onClick={remove}
        />
      </div>
    );
  };
  return (
    <div className="card">
      {trail.length > 1 && (
        <nav aria-label="Subtrees">
          {trail.map((each, depth) => (
            <Button
              key={depth}
              className="plain"
              aria-current={each === tree}
              onClick={() => setPath(path.slice(0, depth))}
            >
              {depth ? childName(each) : state.name}
            </Button>
          ))}
        </nav>
      )}
      <Field name="Blend">
        <Select
          label="Blend type"
          value={tree.type}
          options={TREE_TYPES}
          onChange={(type) => change((draft, graph) => setTreeType(graph, draft, type!))}
        />
      </Field>
      {axes > 0 && (
        <>
          <Field name="Follows">
            {parameterMenu(0, 'Across')}
            {axes > 1 && parameterMenu(1, 'Up')}
          </Field>
          <Plot state={state} tree={tree} movePoint={movePoint} />
        </>
      )}
      {children.map(drawChild)}
      <Picker
        label="Add a clip"
        options={clips}
        onPick={(clip) => change((draft, graph) => addChild(graph, draft, clip))}
      />
    </div>
  );
}
