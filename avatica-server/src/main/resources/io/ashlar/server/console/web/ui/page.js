// What pages are laid out with.
import { html, useErrorBoundary } from '../lib.js';
import { ago, sentence } from '../format.js';
import { Button, Icon, Notice, Spinner } from './controls.js';

/** `back` is [address, label]. */
export const Page = ({ title, about, back, badge, actions, children }) => html`
  <div class="page">
    <header class="page-head">
      <div class="grow">
        ${back && html`<a class="back" href=${back[0]}><${Icon} name="chevron-left" />${back[1]}</a>`}
        <div class="row"><h1>${title}</h1>${badge}</div>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      <div class="row">${actions}</div>
    </header>
    ${children}
  </div>`;

/** With `flush`, its content runs to the edges, as a table does. */
export const Card = ({ title, about, actions, flush, children }) => html`
  <section class="card ${flush ? 'flush' : ''}">
    ${title && html`
      <header>
        <div class="grow"><h2>${title}</h2>${about && html`<p class="muted">${about}</p>`}</div>
        ${actions && html`<div class="row">${actions}</div>`}
      </header>`}
    ${children}
  </section>`;

export const Empty = ({ icon, title, action, children }) => html`
  <div class="empty">
    <div class="empty-icon"><${Icon} name=${icon} /></div>
    <h2>${title}</h2>
    <p class="muted">${children}</p>
    ${action && html`<div class="row">${action}</div>`}
  </div>`;

export const Waiting = ({ children = 'Loading…' }) => html`<div class="waiting" role="status"><${Spinner} />${children}</div>`;

/** Draws the outcome of useLoad: `children` is a function of its data. */
export const Loaded = ({ from, waiting, children }) => html`
  ${from.error && html`
    <${Notice} tone="bad" action=${html`<${Button} onClick=${from.reload}>Try again<//>`}>${from.error.message}<//>`}
  ${from.data !== undefined ? children(from.data) : !from.error && html`<${Waiting}>${waiting}<//>`}`;

/** Keeps a failure to draw from taking the rest of the console with it. */
export function Boundary({ advice = 'This page could not be drawn.', children }) {
  const [error] = useErrorBoundary();
  return error ? html`<div class="padded"><${Notice} tone="bad">${advice} (${error.message})<//></div>` : children;
}

export const Badge = ({ tone = '', children }) => html`<span class="badge ${tone}">${children}</span>`;

const TONES = { running: 'info', succeeded: 'good', finished: 'good', failed: 'bad', paused: 'warn', waiting: 'warn' };

export const State = ({ value }) => html`<${Badge} tone=${TONES[value.toLowerCase()]}>${sentence(value)}<//>`;

export const When = ({ value }) => value && html`<time class="nowrap" title=${new Date(value).toLocaleString()}>${ago(value)}</time>`;

/** Each item is [label, value]. */
export const Stats = ({ items }) => html`
  <dl class="stats">${items.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;

export const Meter = ({ value, label }) => html`<progress max="1" value=${value || 0} aria-label=${label} />`;

export const Tags = ({ values }) => html`<span class="tags">${values.map(value => html`<span class="tag">${value}</span>`)}</span>`;

/** A column is {title, cell, kind}, where kind is a class such as 'number'; one that is false is left out. */
export function Table({ columns, rows, empty, rowKey }) {
  const shown = columns.filter(Boolean);
  return rows.length === 0 ? empty : html`
    <div class="scroll">
      <table>
        <thead><tr>${shown.map(column => html`<th scope="col" class=${column.kind}>${column.title}</th>`)}</tr></thead>
        <tbody>
          ${rows.map((row, i) => html`
            <tr key=${rowKey?.(row)}>${shown.map(column => html`<td class=${column.kind}>${column.cell(row, i)}</td>`)}</tr>`)}
        </tbody>
      </table>
    </div>`;
}
