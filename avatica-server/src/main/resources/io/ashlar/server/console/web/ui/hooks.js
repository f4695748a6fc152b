import { useEffect, useLayoutEffect, useRef, useState } from '../lib.js';

/**
 * What `load` gives, as {data, error, reload}; it starts afresh when `inputs` change. `every` gives, from the data, the
 * milliseconds until it is loaded again, or nothing to stop.
 */
export function useLoad(load, inputs, every) {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let timer, data, ended = false;
    const again = () => {
      const wait = data === undefined ? 0 : every?.(data);
      if (wait) timer = setTimeout(() => (document.hidden ? again() : run()), wait);
    };
    const run = async () => {
      try {
        data = await load();
        if (!ended) setState({ key, data });
      } catch (error) {
        if (!ended) setState({ key, data, error });
      }
      if (!ended) again();
    };
    run();
    return () => {
      ended = true;
      clearTimeout(timer);
    };
  }, [key, round]);
  return { ...(state.key === key ? state : {}), reload: () => setRound(n => n + 1) };
}

/**
 * Follows a text that keeps changing: calls `work` once it rests, one call at a time, and not while it is null. The last
 * outcome stays, marked `stale`, until the next.
 */
export function useSettled(work, text, delay) {
  const [state, setState] = useState({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let ended = text === null;
    const timer = setTimeout(() => {
      queue.current = queue.current.then(async () => {
        if (ended) return;
        const outcome = await work(text).then(data => ({ data }), error => ({ error }));
        if (!ended) setState({ text, ...outcome });
      });
    }, delay);
    return () => {
      ended = true;
      clearTimeout(timer);
    };
  }, [text]);
  return text === null ? {} : { ...state, stale: state.text !== text };
}

/** State that outlives the page, in this browser. */
export function useStored(key, initial, storage = localStorage) {
  const [value, setValue] = useState(() => JSON.parse(storage.getItem(key)) ?? initial);
  return [value, next => {
    storage.setItem(key, JSON.stringify(next));
    setValue(next);
  }];
}

/** An object, and props that bind a control to one of its keys. */
export function useFields(initial) {
  const [values, setValues] = useState(initial);
  return [values, key => ({ value: values[key], onChange: value => setValues(old => ({ ...old, [key]: value })) })];
}

/** A ref for an element, and that element's size as it changes. */
export function useSize() {
  const ref = useRef();
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: { width, height } }]) => setSize({ width, height }));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}
