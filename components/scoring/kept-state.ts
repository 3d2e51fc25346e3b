import { useState } from "react";

/** State that outlasts a visit to another page, so that reading an answer and going back loses no preview. */
export function keptState<T>() {
  const kept = new Map<string, T>();
  return function useKept(key: string, initial: T): [T, (value: T) => void] {
    const [value, setValue] = useState(() => kept.get(key) ?? initial);
    function keep(next: T) {
      kept.set(key, next);
      setValue(next);
    }
    return [value, keep];
  };
}
