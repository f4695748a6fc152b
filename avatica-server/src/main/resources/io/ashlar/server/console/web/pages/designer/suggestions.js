// The server's guesses from names, types and cardinalities. The user always sees them before they count.
import { post } from '../../api.js';
import { isExact } from '../../sql.js';
import { useLoad } from '../../ui/hooks.js';

const family = type => (isExact(type) ? 'exact' : type);

export const canJoin = (a, b) => family(a.type) === family(b.type);

const described = (star, { alias, table, join, rows, columns }) => ({
  alias,
  name: table.name ?? alias,
  rows,
  columns: columns
    .filter(column => column.type && !column.excluded)
    .map(({ name, type, distinct, nulls, min, max }) => ({ name, type, distinct, nulls, min, max })),
  on: Object.fromEntries(Object.entries(join?.on ?? {}).map(([key, ref]) => [key, star.find(ref)?.ref ?? ref])),
});

function useSuggestions(star, nodes, next) {
  const body = { tables: nodes.map(node => described(star, node)), next: next && described(star, next) };
  return useLoad(async () => (nodes.length ? post(star.project.api`/sources/suggestions`, body) : null), [body]);
}

/** Loads {dimensions, measures}, as a model file writes them. */
export const useCubeSuggestions = star => useSuggestions(star, star.nodes);

/** Ways to join a lookup {table, rows, columns} to some nodes, best first, each a list of [key, column]. */
export function useJoinSuggestions(star, nodes, lookup) {
  const { data } = useSuggestions(star, lookup ? nodes : [], lookup && { ...lookup, alias: 'next' });
  return (data?.joins ?? []).map(Object.entries);
}
