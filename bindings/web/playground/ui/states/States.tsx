import { ReactFlowProvider, useReactFlow } from '@xyflow/react';
import { Network } from 'lucide-react';
import {
  descendants,
  findMachine,
  findState,
  findTransition,
  groupsAround,
  isRouter,
  members,
} from '../../document/graph.js';
import { useStage } from '../../play/live.js';
import { editLayer, goTo, setEditor, useEditor, useLayer } from '../../work/store.js';
import { Button } from '../controls.js';
import { Picker } from '../Menu.js';
import { LayerMenu } from '../Layers.js';
import { newState, newTree } from './actions.js';
import { Canvas, FIT } from './Canvas.js';
import { LayerInspector } from './LayerInspector.js';
import { arrange, pin } from './layout.js';
import { RouterInspector, StateInspector } from './StateInspector.js';
import { TransitionInspector } from './TransitionInspector.js';

function Inspector() {
  const layer = useLayer();
  const name = useEditor(({ state }) => state);
  const key = useEditor(({ transition }) => transition);
  const state = name === undefined ? undefined : findState(layer, name);
  const transition = key && findTransition(layer, key);
  return (
    <div className="inspector">
      {state ? (
        <StateInspector state={state} />
      ) : transition ? (
        <TransitionInspector transition={transition} at={key} />
      ) : name !== undefined && isRouter(name) ? (
        <RouterInspector name={name} />
      ) : (
        <LayerInspector />
      )}
    </div>
  );
}

function Machine() {
  const flow = useReactFlow();
  const layer = useLayer();
  const { clips } = useStage();
  const index = useEditor(({ layer }) => layer);
  const machine = findMachine(
    layer,
    useEditor(({ group }) => group),
  );
  const group = machine === layer ? null : machine.name;
  const trail = group === null ? [] : [...groupsAround(layer, group), machine];
  const tidy = () => {
    editLayer((draft) => pin(findMachine(draft, group), arrange(layer, machine)));
    void flow.fitView(FIT);
  };
  return (
    <div className="pane">
      <div className="toolbar">
        <LayerMenu />
        <nav aria-label="Groups" className={trail.length ? 'fill' : 'fill wide'}>
          {[layer, ...trail].map(({ name }, depth) => (
            <Button
              key={depth}
              className="plain"
              aria-current={depth === trail.length}
              onClick={() => setEditor({ group: depth ? name : null, state: undefined, transition: undefined })}
            >
              {name}
            </Button>
          ))}
        </nav>
        <Picker
          label="Add a state"
          options={clips.map(({ name }) => name)}
          others={{
            'A blend tree': () =>
              newTree(
                group,
                clips.map(({ name }) => name),
              ),
            'A state that plays nothing': () => newState(group, { name: 'Empty', clip: null }),
          }}
          onPick={(clip) => newState(group, { name: clip || 'State', clip })}
        />
        <Picker
          label="Find"
          options={descendants(layer).map(({ name }) => name)}
          onPick={(state) => goTo({ layer: index, state })}
        />
        <Button icon={Network} label="Arrange the states" onClick={tidy} />
      </div>
      <Canvas layer={layer} machine={machine} />
      {!members(machine).length && (
        <p className="caption">
          {clips.length
            ? 'Choose a clip under “Add a state” for this layer to play.'
            : 'This model has no clips. Drop an FBX, BVH or glTF motion on the page.'}
        </p>
      )}
    </div>
  );
}

export function States() {
  const where = useEditor(({ layer, group }) => JSON.stringify([layer, group]));
  return (
    <div className="split">
      <ReactFlowProvider key={where}>
        <Machine />
      </ReactFlowProvider>
      <Inspector />
    </div>
  );
}
