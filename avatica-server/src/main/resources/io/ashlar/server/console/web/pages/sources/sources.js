import { html } from '../../lib.js';
import { remove } from '../../api.js';
import { bytes } from '../../format.js';
import { useProject } from '../../project.js';
import { go } from '../../router.js';
import { Button, Icon } from '../../ui/controls.js';
import { confirmThen, openDialog } from '../../ui/overlays.js';
import { Card, Empty, Loaded, Page } from '../../ui/page.js';
import { forgetProfiles, kindOf, SOURCE_ICONS, useCatalog } from './catalog.js';
import { LoadTables } from './load-tables.js';
import { SourceView } from './source-view.js';
import { useUploads } from './uploads.js';

export function Sources({ parts: [name] }) {
  const project = useProject();
  const catalog = useCatalog();
  const show = shown => go(project.link(['sources', shown]));
  const uploads = useUploads(catalog, show);
  const onLoad = tables => {
    catalog.keep(tables);
    show(tables[0].name);
  };
  const discard = table => !table.file
    ? catalog.forget(table)
    : confirmThen(`Delete ${table.name}?`, 'The file is removed from the server. This cannot be undone.', 'Delete', async () => {
      await remove(project.api`/files/${table.name}`);
      forgetProfiles();
      catalog.forget(table);
      catalog.reload();
    });
  const actions = html`<${Button} icon="database-add" onClick=${() => openDialog(LoadTables, { project, onLoad })}>Load tables<//>${uploads.button}`;
  const current = catalog.data?.find(table => table.name === name) ?? catalog.data?.[0];
  return html`
    <div ...${uploads.dropZone}>
      <${Page} title="Sources" about="The tables that models are made of." actions=${current && actions}>
        ${uploads.input}${uploads.progress}
        <${Loaded} from=${catalog}>${tables => !current
          ? html`<${Card}><${Empty} icon="cloud-arrow-up" title="Bring in your data" action=${actions}>
              Drop CSV, Parquet, ORC or JSON files here, or load tables from Hive or a JDBC database.<//><//>`
          : html`
            <div class="split">
              <${Card} flush>
                <nav class="list" aria-label="Sources">
                  ${tables.map(table => html`
                    <a class="item" aria-current=${table === current} href=${project.link(['sources', table.name])}>
                      <${Icon} name=${SOURCE_ICONS[kindOf(table.source)]} /><span class="grow clip">${table.name}</span>
                      <span class="muted small nowrap">${table.file ? bytes(table.file.bytes) : kindOf(table.source)}</span>
                    </a>`)}
                </nav>
              <//>
              <${SourceView} key=${current.name} table=${current} onRemove=${() => discard(current)}
                onOptions=${source => catalog.keep([{ ...current, source }])} />
            </div>`}
        <//>
      <//>
    </div>`;
}
