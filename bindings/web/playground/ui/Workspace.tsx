import type { KeyboardEvent, ReactNode } from 'react';
import { setEditor, useEditor, type Tab } from '../work/store.js';
import { Clips } from './clips/Clips.js';
import { Guard } from './Guard.js';
import { Mask } from './mask/Mask.js';
import { Morphs } from './Morphs.js';
import { States } from './states/States.js';
import { Take } from './Take.js';
import { Text } from './Text.js';

const PANELS = { States, Mask, Clips, Morphs, Take, Text };

/** `layers` is a first tab's panel, where the screen has no room for it above the tabs. */
export function Workspace({ layers }: { layers?: ReactNode }) {
  const tabs = [...(layers ? ['Layers'] : []), ...Object.keys(PANELS)] as Tab[];
  const tab = useEditor(({ tab }) => (tabs.includes(tab) ? tab : 'States'));
  const hasDraft = useEditor(({ draft }) => !!draft);
  const Panel = tab === 'Layers' ? undefined : PANELS[tab];
  const step = ({ key, currentTarget }: KeyboardEvent) => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const next = (tabs.indexOf(tab) + (key === 'ArrowLeft' ? tabs.length - 1 : 1)) % tabs.length;
    setEditor({ tab: tabs[next] });
    (currentTarget.children[next] as HTMLElement).focus();
  };
  return (
    <div className="workspace">
      <div role="tablist" aria-label="What to edit" onKeyDown={step}>
        {tabs.map((each) => (
          <button
            key={each}
            type="button"
            role="tab"
            aria-selected={each === tab}
            tabIndex={each === tab ? 0 : -1}
            onClick={() => setEditor({ tab: each })}
          >
            {each}
            {each === 'Text' && hasDraft && <i className="dot" title="It has text that is not applied" aria-hidden />}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={tab}>
        <Guard>{Panel ? <Panel /> : layers}</Guard>
      </div>
    </div>
  );
}
