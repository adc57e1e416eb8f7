// Makes sense of the files that a visitor drops or picks.

export interface Dropped {
  take?: File;
  model?: File;
  graph?: File;
  /** Finds a file that another names. A drop has no folders, so only the last part of the path counts. */
  find: (path: string) => File | undefined;
}

/** Enough to hold any graph or take, whose kind shows in its keys. */
const SNIFF_BYTES = 1 << 24;

/** The text, also when it was saved as UTF-16: the zero bytes are dropped, which leaves the keys. */
async function roughText(file: Blob): Promise<string> {
  return (await file.slice(0, SNIFF_BYTES).text()).replaceAll('\0', '');
}

export async function sort(files: File[]): Promise<Dropped> {
  const dropped: Dropped = { find: (path) => files.find((file) => file.name === path.split('/').pop()) };
  const others = [];
  for (const file of files) {
    if (/\.(glb|gltf|vrm|fbx|bvh|sinew)$/i.test(file.name)) dropped.model ??= file;
    else if (!/\.json$/i.test(file.name)) others.push(file);
    else if (/"model"\s*:/.test(await roughText(file))) dropped.take ??= file;
    else dropped.graph ??= file;
  }
  // The library recognises archives and the like, and says what to do with them.
  if (!dropped.take && !dropped.graph) dropped.model ??= others[0];
  return dropped;
}
