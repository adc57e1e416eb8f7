import { Play, Trash2 } from 'lucide-react';
import { groupState, moveState, put, renameState, startAt, takenNames } from '../../document/edits.js';
import { allTransitions, descendants, findMachine, findState, firstState, groupsAround } from '../../document/graph.js';
import { isTrigger, type Graph, type State } from '../../document/graph.js';
import { listed, mixOf } from '../../document/removals.js';
import { setTreeType } from '../../document/trees.js';
import { useStage } from '../../play/live.js';
import { player } from '../../play/player.js';
import { agreed, editLayer, goTo, select, setEditor, useEditor, useGraph, useLayer } from '../../work/store.js';
import { Button, Field, NameInput, NumberInput, Section, Switch, TextInput } from '../controls.js';
import { Picker, Select } from '../Menu.js';
import { ProblemsAt } from '../Problems.js';
import { connect, removeSelected } from './actions.js';
import { TransitionList } from './TransitionList.js';
import { TreeEditor } from './TreeEditor.js';

const KINDS = { clip: 'A clip', blendTree: 'A blend tree', nothing: 'Nothing' };
const OTHER_KINDS = { variations: 'Variations (see Text)', pose: 'A pose from the game' };

const kindOf = (state: State) =>
  (['blendTree', 'variations', 'pose'] as const).find((key) => state[key]) ??
  (state.clip === null ? 'nothing' : 'clip');

function Leaving({ name }: { name: string }) {
  const layer = useLayer();
  const group = useEditor(({ group }) => group);
  const names = descendants(name === 'START' ? findMachine(layer, group) : layer).map((state) => state.name);
  const isRouter = name === 'START' || name === 'ANY';
  const links = allTransitions(layer).filter(
    ({ owner, transition }) => transition.from === name && (!isRouter || owner === group),
  );
  return (
    <Section title="Transitions">
      <TransitionList links={links} />
      <Picker
        label="Add a transition to"
        options={name === 'START' ? names : [...names, 'END']}
        onPick={(to) => connect(name, to)}
      />
    </Section>
  );
}

export function RouterInspector({ name }: { name: string }) {
  const about = {
    START: 'The transition from here leads to the state that plays first.',
    ANY: 'A transition from here may leave any state, as for a hit or a fall.',
    END: 'A transition to here leaves the group. In a layer it leads back to the first state.',
  }[name];
  return (
    <>
      <Section title={name}>
        <p className="quiet">{about}</p>
      </Section>
      {name !== 'END' && <Leaving name={name} />}
    </>
  );
}

function Playback({
  state,
  change,
}: {
  state: State;
  change: (apply: (draft: State, graph: Graph) => unknown) => void;
}) {
  const clips = useStage().clips.map(({ name }) => name);
  const drivers = useGraph()
    .parameters.filter((each) => !isTrigger(each))
    .map(({ name }) => name);
  const kind = kindOf(state);
  const set = <Key extends keyof State>(key: Key, value: State[Key]) => change((draft) => put(draft, key, value));
  const setKind = async (to: string | undefined) => {
    const text = `It now plays ${listed(mixOf(state))}, which Undo brings back.`;
    if (mixOf(state).length && !(await agreed(`Replace what ${state.name} plays?`, text, 'Replace'))) return;
    change((draft, graph) => {
      const [child] = state.blendTree?.children ?? [];
      const clip =
        [child?.clip, child?.name, state.clip, state.name, clips[0]].find((each) => clips.includes(each!)) ??
        state.name;
      for (const key of ['clip', 'blendTree', 'variations', 'pose'] as const) delete draft[key];
      if (to === 'blendTree') setTreeType(graph, (draft.blendTree = { children: [{ name: clip }] }), '1D');
      else if (to === 'nothing') draft.clip = null;
      else if (clip !== state.name) draft.clip = clip;
    });
  };
  return (
    <>
      <Field name="Plays">
        <Select
          label="Plays"
          value={kind}
          options={kind in KINDS ? KINDS : { ...KINDS, [kind]: OTHER_KINDS[kind as 'pose'] }}
          onChange={setKind}
        />
      </Field>
      {kind === 'clip' && (
        <Field name="Clip">
          <Select
            label="Clip"
            value={state.clip ?? state.name}
            options={clips}
            onChange={(clip) => set('clip', clip === state.name ? undefined : clip)}
          />
        </Field>
      )}
      {state.blendTree && <TreeEditor state={state} />}
      <Field name="Loop">
        <Switch label="Loop" value={state.loop !== false} onChange={(loop) => set('loop', loop ? undefined : false)} />
      </Field>
      <Field name="Speed">
        <NumberInput label="Speed" placeholder="1" value={state.speed} onChange={(speed) => set('speed', speed)} /> ×
        <Select
          label="Speed parameter"
          none="no parameter"
          value={state.speedParameter}
          options={drivers}
          onChange={(name) => set('speedParameter', name)}
        />
      </Field>
      <Field name="Mirror" help="Swaps left and right">
        <Switch label="Mirror" value={!!state.mirror} onChange={(mirror) => set('mirror', mirror || undefined)} />
      </Field>
    </>
  );
}

export function StateInspector({ state }: { state: State }) {
  const layer = useLayer();
  const index = useEditor(({ layer }) => layer);
  const { name } = state;
  const holder = groupsAround(layer, name).at(-1);
  const groups = descendants(layer).filter(
    (each) => each.states && each !== state && !descendants(state).includes(each),
  );
  const change = (apply: (draft: State, graph: Graph) => unknown) =>
    editLayer((draft, graph) => apply(findState(draft, name)!, graph));
  const rename = (to: string) => {
    editLayer((draft, graph, take) => renameState(graph, take, draft, name, to));
    select({ state: to });
  };
  const move = (group: string | undefined) => {
    editLayer((draft) => moveState(draft, name, group ?? null));
    goTo({ layer: index, state: name });
  };
  const wrap = () => {
    let group = name;
    editLayer((draft) => (group = groupState(draft, name)));
    select({ state: group });
  };
  const setTags = (text: string) => {
    const tags = text
      .split(',')
      .map((tag) => tag.trim())
      .filter(Boolean);
    change((draft) => put(draft, 'tags', tags.length ? tags : undefined));
  };
  const actions = (
    <>
      <Button icon={Play} onClick={() => player.goToState(layer.name, name)}>
        Play it now
      </Button>
      <Button icon={Trash2} label={`Remove ${name}`} onClick={removeSelected} />
    </>
  );
  return (
    <>
      <Section title={state.states ? 'Group' : 'State'} actions={actions}>
        <ProblemsAt at={(place) => place.layer === index && place.state === name} />
        <Field name="Name">
          <NameInput label="State name" value={name} taken={takenNames(layer)} onChange={rename} />
        </Field>
        {!state.states && <Playback state={state} change={change} />}
        <Field name="Tags" help="Names that your game can ask about, with commas between them">
          <TextInput wraps label="Tags" placeholder="none" value={state.tags?.join(', ') ?? ''} onChange={setTags} />
        </Field>
        {groups.length > 0 && (
          <Field name="In group">
            <Select
              label="In group"
              none="none"
              value={holder?.name}
              options={groups.map((each) => each.name)}
              onChange={move}
            />
          </Field>
        )}
        <div className="buttons">
          {state.states && <Button onClick={() => setEditor({ group: name, state: undefined })}>Open</Button>}
          <Button
            disabled={firstState(holder ?? layer) === name}
            onClick={() => editLayer((draft) => startAt(findMachine(draft, holder?.name ?? null), name))}
          >
            Start here
          </Button>
          <Button onClick={wrap}>Put in a new group</Button>
        </div>
      </Section>
      <Leaving name={name} />
    </>
  );
}
