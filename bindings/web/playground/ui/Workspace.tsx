import type { KeyboardEvent } from 'react';
import { setEditor, useEditor, type Tab } from '../work/store.js';
import { Clips } from './clips/Clips.js';
import { Guard } from './Guard.js';
import { Mask } from './mask/Mask.js';
import { Morphs } from './Morphs.js';
import { States } from './states/States.js';
import { Take } from './Take.js';
import { Text } from './Text.js';

const PANELS = { States, Mask, Clips, Morphs, Take, Text };
const TABS = Object.keys(PANELS) as Tab[];

export function Workspace() {
  const tab = useEditor(({ tab }) => tab);
  const Panel = PANELS[tab];
  const step = ({ key, currentTarget }: KeyboardEvent) => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const next = (TABS.indexOf(tab) + (key === 'ArrowLeft' ? TABS.length - 1 : 1)) % TABS.length;
    setEditor({ tab: TABS[next] });
    (currentTarget.children[next] as HTMLElement).focus();
  };
  return (
    <div className="workspace">
      <div role="tablist" aria-label="What to edit" onKeyDown={step}>
        {TABS.map((each) => (
          <button
            key={each}
            type="button"
            role="tab"
            aria-selected={each === tab}
            tabIndex={each === tab ? 0 : -1}
            onClick={() => setEditor({ tab: each })}
          >
            {each}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={tab}>
        <Guard>
          <Panel />
        </Guard>
      </div>
    </div>
  );
}
