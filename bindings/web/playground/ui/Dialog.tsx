import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useEditor } from '../work/store.js';
import { Button } from './controls.js';

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>('.body :is(button, input)')?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && onClose()}
    >
      <div className="heading">
        <h2>{title}</h2>
        <Button icon={X} label="Close" onClick={onClose} />
      </div>
      <div className="body">{children}</div>
    </dialog>
  );
}

/** The question that is waiting for an answer, if any. */
export function Question() {
  const question = useEditor(({ question }) => question);
  if (!question) return null;
  return (
    <Dialog title={question.headline} onClose={() => question.answer(-1)}>
      <p className="quiet">{question.text}</p>
      <div className={question.answers.length > 1 ? 'buttons stacked' : 'buttons'}>
        {question.answers.map((text, index) => (
          <Button
            key={text}
            className={index ? '' : question.isRemoval ? 'danger' : 'primary'}
            onClick={() => question.answer(index)}
          >
            {text}
          </Button>
        ))}
        <Button onClick={() => question.answer(-1)}>Cancel</Button>
      </div>
    </Dialog>
  );
}
