import { useSyncExternalStore } from 'react';

/** As in the style sheets. */
const query = matchMedia('(max-width: 899px)');

function subscribe(onChange: () => void): () => void {
  query.addEventListener('change', onChange);
  return () => query.removeEventListener('change', onChange);
}

/** Whether there is room for only one panel at a time, as on a phone. */
export const useNarrow = (): boolean => useSyncExternalStore(subscribe, () => query.matches);
