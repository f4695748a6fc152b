// Who is signed in, and in which project.
import { createContext, useContext } from './lib.js';
import { path } from './api.js';
import { link } from './router.js';

const ROLES = ['query', 'operate', 'model', 'admin'];

export const ProjectContext = createContext();

export const useProject = () => useContext(ProjectContext);

/** `info` is missing for a user who has no project. */
export function projectOf(me, info, reloadMe) {
  const name = info?.name ?? '-';
  return {
    me,
    reloadMe,
    name,
    /** Whether the user may see models as a whole, which rules forbid. */
    open: Boolean(info) && !info.restricted,
    can: role => ROLES.indexOf(info?.role) >= ROLES.indexOf(role),
    api: (parts, ...values) => path`/projects/${name}` + path(parts, ...values),
    link: (parts, parameters) => link([name, ...parts], parameters),
    storageKey: word => JSON.stringify(['ashlar', me.user, name, word]),
  };
}
