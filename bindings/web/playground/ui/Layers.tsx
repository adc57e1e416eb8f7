import { ArrowDown, ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { MouseEvent } from 'react';
import { flushSync } from 'react-dom';
import { renameLayer } from '../document/edits.js';
import { freeName, type Layer } from '../document/graph.js';
import { contentsOfLayer } from '../document/removals.js';
import { useLive } from '../play/live.js';
import { chooseLayer, edit, editor, removeAsking, select, setEditor, useEditor, useGraph } from '../work/store.js';
import { Button, NameInput, Section, Slider, wrappable } from './controls.js';
import { Select } from './Menu.js';
import { useNarrow } from './narrow.js';
import { useProblems, worst } from './Problems.js';

const BLEND_TYPES = { OVERWRITE: 'Overwrite', ADDITIVE: 'Additive', MODEL_SPACE: 'Model space' };
/** In letters. A longer one leaves out the old state, so that the row keeps its height. */
const LONGEST_FADE = 30;

/** The active state, with the one that it fades from. */
function Playing({ layer }: { layer: string }) {
  const now = useLive(({ layers }) => layers.get(layer));
  const fade = now && now.fade < 1 && `${now.previous} → ${now.state}`;
  const text =
    !now || now.state === 'START'
      ? 'No state'
      : !fade
        ? now.state
        : fade.length > LONGEST_FADE
          ? `→ ${now.state}`
          : fade;
  return (
    <output className="playing" aria-label={`${layer} state`} aria-live="off">
      <span>{wrappable(text)}</span>
      <i style={{ scale: `${now?.cursor ?? 0} 1` }} />
    </output>
  );
}

function maskSummary({ mask }: Layer): string {
  if (!mask) return 'Whole body';
  const [first, ...others] = Object.keys(mask);
  if (first === undefined) return 'Nothing';
  return first.split('/').pop() + (others.length ? ` +${others.length}` : '');
}

function Row({ layer, index, names }: { layer: Layer; index: number; names: string[] }) {
  const { name } = layer;
  const chosen = useEditor(({ layer }) => layer === index);
  const muted = useEditor(({ muted }) => muted.includes(name));
  const solo = useEditor(({ solo }) => solo === name);
  const silent = useEditor(({ solo }) => (solo !== undefined && names.includes(solo) ? solo !== name : muted));
  const problem = worst(useProblems(), (place) => place.layer === index);
  const change = (keys: Partial<Layer>, control?: string) =>
    edit((graph) => Object.assign(graph.layers[index], keys), control);
  const rename = (to: string) => {
    edit((graph, take) => renameLayer(take, graph.layers[index], to));
    if (muted || solo)
      setEditor((now) => ({ muted: now.muted.map((each) => (each === name ? to : each)), solo: solo ? to : now.solo }));
  };
  const move =
    (to: number) =>
    ({ currentTarget: button }: MouseEvent) => {
      const list = button.closest('ol')!;
      flushSync(() => {
        edit(({ layers }) => layers.splice(to, 0, ...layers.splice(index, 1)));
        setEditor({ layer: to });
      });
      // The focus goes along with the layer.
      const row = list.querySelector('[aria-current=true]')!;
      const same = [...row.querySelectorAll('button')].find(
        (each) => each.title === `Move ${name} ${to < index ? 'earlier' : 'later'}`,
      )!;
      (same.disabled ? row.querySelector('input')! : same).focus();
    };
  const mute = () =>
    setEditor({ muted: muted ? editor().muted.filter((each) => each !== name) : [...editor().muted, name] });
  const remove = () =>
    removeAsking(`the layer ${name}`, contentsOfLayer(layer), () => {
      select({});
      edit(({ layers }) => layers.splice(index, 1));
    });
  return (
    <li
      className={`${problem} ${silent ? 'silent' : ''}`}
      aria-current={chosen}
      onClickCapture={() => chooseLayer(index)}
    >
      <input
        type="radio"
        name="layer"
        aria-label={`Edit ${name}`}
        checked={chosen}
        onChange={() => chooseLayer(index)}
      />
      <NameInput className="name" label={`Name of layer ${index + 1}`} value={name} taken={names} onChange={rename} />
      <Playing layer={name} />
      {layer.weightParameter ? (
        <span className="slider quiet">Follows {layer.weightParameter}</span>
      ) : (
        <Slider
          label={`${name} weight`}
          bounded
          value={layer.weight ?? 1}
          onChange={(weight) => change({ weight }, `weight ${index}`)}
        />
      )}
      <Select
        label={`${name} blend type`}
        value={layer.blendType ?? 'OVERWRITE'}
        options={BLEND_TYPES}
        className="blend"
        onChange={(blendType) => change({ blendType })}
      />
      <Button
        className="mask"
        label={`${name} mask: ${maskSummary(layer)}`}
        onClick={() => (chooseLayer(index), setEditor({ tab: 'Mask' }))}
      >
        <span>{wrappable(maskSummary(layer))}</span>
      </Button>
      <span className="actions">
        <Button className="icon" label={`Mute ${name}`} aria-pressed={muted} onClick={mute}>
          M
        </Button>
        <Button
          className="icon"
          label={`Solo ${name}`}
          aria-pressed={solo}
          onClick={() => setEditor({ solo: solo ? undefined : name })}
        >
          S
        </Button>
        <Button
          icon={ArrowUp}
          className="plain"
          label={`Move ${name} earlier`}
          disabled={!index}
          onClick={move(index - 1)}
        />
        <Button
          icon={ArrowDown}
          className="plain"
          label={`Move ${name} later`}
          disabled={index === names.length - 1}
          onClick={move(index + 1)}
        />
        <Button
          icon={Trash2}
          className="plain"
          label={`Remove ${name}`}
          disabled={names.length === 1}
          onClick={remove}
        />
      </span>
    </li>
  );
}

/** Chooses the layer to edit, where their list is on another tab. */
export function LayerMenu() {
  const names = useGraph().layers.map(({ name }) => name);
  const name = useEditor(({ layer }) => names[layer]);
  if (!useNarrow()) return null;
  return (
    <Select
      label="Layer"
      className="layer-menu"
      value={name}
      options={names}
      onChange={(to) => chooseLayer(names.indexOf(to!))}
    />
  );
}

export function Layers() {
  const { layers } = useGraph();
  const names = layers.map(({ name }) => name);
  const add = () => {
    edit((graph) => graph.layers.push({ name: freeName(`Layer ${names.length + 1}`, names) }));
    chooseLayer(names.length);
    setEditor({ tab: 'States' });
  };
  const actions = (
    <>
      <span className="quiet wide">Each plays over those listed before it.</span>
      <Button icon={Plus} onClick={add}>
        Add a layer
      </Button>
    </>
  );
  return (
    <Section title="Layers" className="layers" actions={actions}>
      <ol className="scroll">
        <li className="columns" aria-hidden>
          {['', 'Name', 'Playing', 'Weight', 'Blend', 'Mask', 'Mute, solo'].map((title) => (
            <span key={title}>{title}</span>
          ))}
        </li>
        {layers.map((layer, index) => (
          <Row key={index} layer={layer} index={index} names={names} />
        ))}
      </ol>
    </Section>
  );
}
