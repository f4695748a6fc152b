// Guesses from names, types and cardinalities. The user always sees them before they count.
import { isExact, isNumeric, isTemporal } from '../../sql.js';

const MOST_DIMENSION_VALUES = 10_000;

const word = name => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const singular = name => word(name).replace(/^dim/, '').replace(/ies$/, 'y').replace(/s$/, '');
const unprefixed = name => word(name.replace(/^[a-z]{1,2}_/i, ''));
const family = type => (isExact(type) ? 'exact' : type);
const looksLikeKey = name => /(^|_)(id|code|no|number|zip|year|month|quarter|week|day|hour)$|key$/i.test(name) || /[a-z]Id$/.test(name);

/** Distinct counts are estimates. */
const isUnique = (column, rows) => column.distinct >= 0.94 * rows;

export const canJoin = (a, b) => family(a.type) === family(b.type);

function likeness(key, column, table) {
  const [mine, theirs] = [word(key.name), word(column.name)];
  if (theirs === singular(table) + mine) return 4;
  if (unprefixed(key.name) === unprefixed(column.name)) return mine === 'id' || mine === 'name' ? 0 : 3;
  if (theirs.includes(singular(table))) return 2;
  // Text whose values fall within the key's, and are as long, as airport codes are.
  const within = key.type === 'VARCHAR' && column.min >= key.min && column.max <= key.max && column.distinct <= key.distinct;
  return within && new Set([key.min, key.max, column.min, column.max].map(text => text.length)).size === 1 ? 1 : 0;
}

/** Ways to join a lookup {rows, columns} to the model's columns, best first, each a list of [key, column]. */
export function suggestKeys(table, lookup, columns) {
  const pairs = lookup.columns
    .flatMap(key => columns.filter(column => canJoin(key, column)).map(column => ({ key, column, score: likeness(key, column, table) })))
    .filter(pair => pair.score > 0)
    .sort((a, b) => b.score - a.score);
  const single = pairs.filter(pair => isUnique(pair.key, lookup.rows) || pair.key.distinct === undefined);
  const composite = pairs.filter((pair, i) => pair.score >= 3 && pairs.findIndex(other => other.key === pair.key) === i);
  const ways = single.map(pair => [pair]);
  if (composite.length > 1 && !composite.some(pair => single.includes(pair))) ways.unshift(composite);
  return ways.slice(0, 4).map(way => way.map(pair => [pair.key.name, pair.column.ref]));
}

const joinKeys = star => star.nodes.flatMap(({ alias, join }) => Object.keys(join?.on ?? {}).map(key => star.find(`${alias}.${key}`)));
const foreignKeys = star => star.nodes.flatMap(({ join }) => Object.values(join?.on ?? {}).map(star.find));

/** Dimensions as a model file writes them. A lookup's column with about as many values as its key is derived. */
export function suggestDimensions(star) {
  const [keys, foreign] = [joinKeys(star), foreignKeys(star)];
  return star.nodes.flatMap(node => node.columns.filter(column => !column.excluded).flatMap(column => {
    if (keys.includes(column) || foreign.includes(column)) return [];
    if (column.type === 'TIMESTAMP') return [{ name: `${column.name}_day`, expression: `CAST(${column.sql} AS DATE)` }];
    if (isNumeric(column.type) && !(looksLikeKey(column.name) && /INT/.test(column.type))) return [];
    if (node.join) return [isUnique(column, node.rows) ? { column: column.ref, derived: true } : column.ref];
    const tooMany = column.distinct > MOST_DIMENSION_VALUES || (node.rows > 100 && column.distinct > node.rows / 2);
    return tooMany && !isTemporal(column.type) ? [] : [column.ref];
  }));
}

export const suggestMeasures = star => star.facts
  .filter(column => isNumeric(column.type) && !looksLikeKey(column.name) && !foreignKeys(star).includes(column))
  .map(column => `SUM(${column.sql})`);
