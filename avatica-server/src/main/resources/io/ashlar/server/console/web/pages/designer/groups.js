// Which cuboids a cube may get, and which it must.
import { html } from '../../lib.js';
import { Button, Chips, Field, Group, Input, Rows } from '../../ui/controls.js';
import { Card } from '../../ui/page.js';
import { changed } from './model-file.js';
import { dimensionKey, means } from './star.js';

const Lists = ({ label, options, ...rows }) => html`
  <${Rows} blank=${[]} ...${rows}>${(names, set) => html`<${Chips} label=${label} value=${names} options=${options} onChange=${set} />`}<//>`;

function AggregationGroup({ title, group, all, spell, onChange, onRemove }) {
  const flat = key => ({ value: group[key]?.map(spell), onChange: value => onChange(changed(group, { [key]: value })) });
  const nested = key => ({ ...flat(key), value: group[key] });
  const inside = group.includes?.map(spell) ?? all;
  return html`
    <${Card} title=${title} actions=${html`<${Button} quiet icon="trash" label="Remove ${title}" onClick=${onRemove} />`}>
      <${Group} label="Includes" hint="Its cuboids have only these. With none named, any.">
        <${Chips} label="Includes" options=${all} ...${flat('includes')} />
      <//>
      <${Group} label="Mandatory" hint="Each of its cuboids has all of these.">
        <${Chips} label="Mandatory" options=${inside} ...${flat('mandatory')} />
      <//>
      <${Group} label="Hierarchies">
        <${Lists} label="Hierarchy" add="Add a hierarchy, from its top level down" options=${inside} ...${nested('hierarchies')} />
      <//>
      <${Group} label="Joints">
        <${Lists} label="Joint" add="Add dimensions that only occur together" options=${inside} ...${nested('joints')} />
      <//>
      <${Field} label="Most dimensions in a cuboid">
        <${Input} lazy type="number" min="1" placeholder="No limit" value=${group.maxDimensions}
          onChange=${text => onChange(changed(group, { maxDimensions: text && Number(text) }))} />
      <//>
    <//>`;
}

export function Groups({ cube, star, onChange }) {
  const change = changes => onChange(changed(cube, changes));
  const dimensions = cube.dimensions ?? [];
  const all = dimensions.map(dimensionKey);
  const spell = text => dimensionKey(dimensions.find(dimension => means(text, dimension, star)) ?? text);
  const groups = cube.aggregationGroups ?? [];
  const setGroups = aggregationGroups => change({ aggregationGroups });
  return html`
    <${Card} title="Cuboids" about="The most useful of those that the aggregation groups allow are built, while they fit the budget.">
      <${Field} label="Budget" hint="A multiple of the raw rows' size, or bytes.">
        <${Input} lazy placeholder="1x" suggestions=${['0.5x', '1x', '3x', '500MB', '10GB']} value=${cube.budget}
          onChange=${text => change({ budget: /^\d+$/.test(text) ? Number(text) : text })} />
      <//>
      <${Group} label="Always built">
        <${Lists} label="Cuboid" add="Add a cuboid" options=${all} value=${cube.cuboids} onChange=${cuboids => change({ cuboids })} />
      <//>
    <//>
    ${groups.map((group, i) => html`
      <${AggregationGroup} title="Aggregation group ${i + 1}" group=${group} all=${all} spell=${spell}
        onChange=${next => setGroups(groups.with(i, next))} onRemove=${() => setGroups(groups.toSpliced(i, 1))} />`)}
    <div class="row">
      <${Button} icon="plus-lg" onClick=${() => setGroups([...groups, {}])}>Add an aggregation group<//>
      ${!groups.length && html`<span class="muted">With none, every combination is allowed.</span>`}
    </div>`;
}
