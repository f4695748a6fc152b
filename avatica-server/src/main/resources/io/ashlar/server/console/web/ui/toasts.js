// Short messages in the corner. One that reports a failure stays longer.
import { html, useState } from '../lib.js';

let update = () => {};

export function toast(text, tone = 'good') {
  const message = { text, tone };
  update(all => [...all.slice(-2), message]);
  setTimeout(() => dismiss(message), tone === 'bad' ? 15000 : 4000);
}

const dismiss = message => update(all => all.filter(other => other !== message));

export function Toasts() {
  const [messages, setMessages] = useState([]);
  update = setMessages;
  return html`
    <div class="toasts" aria-live="polite">
      ${messages.map(message => html`
        <button class="toast ${message.tone}" title="Dismiss" onClick=${() => dismiss(message)}>${message.text}</button>`)}
    </div>`;
}
