// A demo's set-up in a link. It lies after the #, which a browser sends to no server.
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { unfold } from '../document/forms.js';
import { newId, type Project } from '../document/project.js';
import { DEMOS, fetchDemo } from './demos.js';
import type { Work } from './store.js';

export const LINK_PREFIX = 'share=';
const LARGEST_SET_UP = 1 << 22;

/** A link cannot carry files, so it serves only while the demo's model is all that is needed. */
export const canShare = ({ demo, files }: Project): boolean => !!demo && files.size === 1;

export function linkTo({ demo, take, graph }: Project, values: Work['values']): string {
  const packed = deflateSync(strToU8(JSON.stringify({ demo, take, graph, values: [...values] })), { level: 9 });
  const text = btoa(strFromU8(packed, true)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return new URL(`#${LINK_PREFIX}${text}`, location.href).href;
}

function unpack(text: string) {
  try {
    const packed = strToU8(atob(text.replaceAll('-', '+').replaceAll('_', '/')), true);
    const shared = JSON.parse(strFromU8(inflateSync(packed, { out: new Uint8Array(LARGEST_SET_UP) })));
    const { demo, take, graph } = shared as Required<Project>;
    unfold(graph);
    if (DEMOS.has(demo) && typeof take.model === 'string')
      return { demo, take, graph, values: new Map(shared.values) as Work['values'] };
  } catch {
    // Every fault here has the one cause below.
  }
  throw new Error('it is cut short or damaged');
}

/** It becomes a project of its own, and leaves the visitor's work on that demo alone. */
export async function followLink(hash: string): Promise<Pick<Work, 'project' | 'values'>> {
  const { demo, take, graph, values } = unpack(hash.slice(LINK_PREFIX.length));
  return { project: { ...(await fetchDemo(demo)), id: newId(), take, graph }, values };
}
