// The tables that a model can be made of: uploads, and tables that the user has loaded from elsewhere.
import { get, post, search } from '../../api.js';
import { useProject } from '../../project.js';
import { useLoad, useStored } from '../../ui/hooks.js';

const SAMPLE_ROWS = 100;
const profiles = new Map();

export const kindOf = source => ['hive', 'jdbc', 'plugin', 'path'].find(kind => source && kind in source);

export const SOURCE_ICONS = { path: 'file-earmark-spreadsheet', hive: 'hexagon', jdbc: 'database', plugin: 'plug' };

/** One pass over a source, which is kept while the page is open. `model` is the stored one that names it, if any. */
export function profile(project, source, model) {
  const key = JSON.stringify([project.name, source, model]);
  if (!profiles.has(key)) {
    profiles.set(key, post(project.api`/sources/profile` + search({ model }), { source, sampleRows: SAMPLE_ROWS }));
    profiles.get(key).catch(() => profiles.delete(key));
  }
  return profiles.get(key);
}

export const forgetProfiles = () => profiles.clear();

/**
 * Gives useLoad's outcome for a list of {name, source, file}, where `file` is set for an upload. The server keeps a source
 * only within a model, so until then this browser remembers loaded tables and reading options.
 */
export function useCatalog() {
  const project = useProject();
  const files = useLoad(() => get(project.api`/files`), [project.name]);
  const [kept, setKept] = useStored(project.storageKey('sources'), []);
  const without = names => kept.filter(one => !names.includes(one.name));
  const uploads = files.data?.map(file => ({
    name: file.name,
    source: kept.find(one => one.name === file.name && one.upload)?.source ?? { path: file.name },
    file,
  }));
  return {
    ...files,
    data: uploads && [...uploads, ...kept.filter(one => !one.upload && !uploads.some(upload => upload.name === one.name))],
    keep: tables => setKept([
      ...without(tables.map(one => one.name)),
      ...tables.map(({ name, source, file }) => ({ name, source, upload: Boolean(file) })),
    ]),
    forget: table => setKept(without([table.name])),
  };
}
