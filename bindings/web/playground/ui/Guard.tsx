import { Component, type ReactNode } from 'react';
import { setEditor, undo, useEditor } from '../work/store.js';
import { Button } from './controls.js';

/** Keeps the page alive if a file has a value that a panel cannot show. It tries again after any change. */
export class Guard extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };
  #unsubscribe?: () => void;

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override componentDidMount(): void {
    this.#unsubscribe = useEditor.subscribe(() => this.state.failed && this.setState({ failed: false }));
  }

  override componentWillUnmount(): void {
    this.#unsubscribe?.();
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children;
    return (
      <div className="empty" role="alert">
        <p>The graph has a value of the wrong type here, so this part cannot be shown.</p>
        <div className="buttons">
          <Button onClick={undo}>Undo</Button>
          <Button onClick={() => setEditor({ tab: 'Text' })}>Mend it as text</Button>
        </div>
      </div>
    );
  }
}
