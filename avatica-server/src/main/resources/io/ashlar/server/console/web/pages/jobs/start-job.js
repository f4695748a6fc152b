// Starting a job on a model, and asking for its range.
import { html } from '../../lib.js';
import { post, remove, search } from '../../api.js';
import { moment } from '../../format.js';
import { go } from '../../router.js';
import { Field, Input } from '../../ui/controls.js';
import { useFields } from '../../ui/hooks.js';
import { Dialog } from '../../ui/overlays.js';

export async function startJob(project, model, kind, range = {}) {
  const job = await post(project.api`/models/${model}/${kind}`, range);
  go(project.link(['jobs', job.id]));
}

const ACTIONS = {
  build: ['Build', 'Builds whatever is new or changed in the sources.'],
  refresh: ['Refresh', 'Reads every segment again, and makes it what the source now has, even if that is less.'],
  merge: ['Merge', 'Makes one segment of all.'],
  drop: ['Drop segments of', 'Removes every segment. Its rows can only come back from the source.'],
};

/** `model` is the API's summary of one. */
export function RangeDialog({ project, model, kind, range, onDropped }) {
  const [values, bind] = useFields({ from: moment(range?.from), to: moment(range?.to) });
  const [verb, about] = ACTIONS[kind];
  const run = () => {
    const given = { from: values.from.trim() || null, to: values.to.trim() || null };
    return kind !== 'drop'
      ? startJob(project, model.name, kind, given)
      : remove(project.api`/models/${model.name}/segments` + search({ ...given, all: given.from || given.to ? null : true })).then(onDropped);
  };
  return html`
    <${Dialog} title="${verb} ${model.name}" submit=${verb.split(' ')[0]} danger=${kind === 'drop'} onSubmit=${run}>
      <p class="muted">${about} ${model.partitionBy && 'A range limits it to that range.'}</p>
      ${model.partitionBy && html`
        <div class="fields">
          <${Field} label="From"><${Input} placeholder="YYYY-MM-DD" ...${bind('from')} /><//>
          <${Field} label="Up to, and without"><${Input} placeholder="YYYY-MM-DD" ...${bind('to')} /><//>
        </div>`}
    <//>`;
}
