import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type HTMLAttributes, type ReactNode } from 'react';

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  count: number;
  /** A row to keep in view. */
  reveal?: number;
  children: (index: number) => ReactNode;
}

/** A list of any length, of which only the rows in view are in the page. A long name makes its row taller. */
export function Rows({ count, reveal = -1, children, ...rest }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count,
    overscan: 10,
    useFlushSync: false,
    getScrollElement: () => scroller.current,
    estimateSize: () => 32,
  });
  useEffect(() => {
    if (reveal >= 0) rows.scrollToIndex(reveal);
  }, [rows, reveal]);
  return (
    <div ref={scroller} className="rows" {...rest}>
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div key={index} data-index={index} ref={rows.measureElement} style={{ top: start }}>
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
