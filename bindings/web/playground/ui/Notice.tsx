import { X } from 'lucide-react';
import { LEFT_OUT } from '../work/pile.js';
import { setEditor, useEditor } from '../work/store.js';
import { Button } from './controls.js';

/** What the last drop or download did. It lies beside the picture, never over it. */
export function Notice() {
  const notice = useEditor(({ notice }) => notice);
  if (!notice) return null;
  return (
    <div className={`notice ${notice.isError ? 'error' : ''}`}>
      <div role="alert" tabIndex={0}>
        <b>{notice.headline}</b>
        <ul>
          {notice.lines?.map((line, index) => (
            <li key={index} className={line.startsWith(LEFT_OUT) ? 'left-out' : ''}>
              {line}
            </li>
          ))}
        </ul>
      </div>
      <Button icon={X} label="Dismiss" onClick={() => setEditor({ notice: undefined })} />
    </div>
  );
}
