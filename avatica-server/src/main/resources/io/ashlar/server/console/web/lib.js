// The libraries. Templates make DOM nodes and never markup, so users' text stays text.
import htm from './lib/htm/dist/htm.module.js';

export const { h, render, createContext } = window.preact;
export const { useState, useEffect, useLayoutEffect, useRef, useMemo, useContext, useId, useErrorBoundary } =
  window.preactHooks;
export const html = htm.bind(h);

export const asset = path => new URL(path, import.meta.url).href;

const added = new Map();

function add(path) {
  if (!added.has(path)) {
    added.set(path, new Promise((resolve, reject) => {
      const element = path.endsWith('.css')
        ? Object.assign(document.createElement('link'), { rel: 'stylesheet', href: asset(path) })
        : Object.assign(document.createElement('script'), { src: asset(path), async: false });
      element.onload = resolve;
      element.onerror = () => reject(new Error('A part of the console did not load. Reload the page.'));
      document.head.prepend(element);
    }));
  }
  return added.get(path);
}

/** Loads scripts and style sheets once, when a page first needs them. The scripts run in the given order. */
export const need = (...paths) => Promise.all(paths.map(add));
