import { useCallback, useState } from "react";

/** A `lineChart`, drawn afresh for its width, so that its text keeps its size. */
export function FittedChart({ draw }: { draw: (width: number) => string }) {
  const [width, setWidth] = useState(1120);
  const follow = useCallback((box: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(box.clientWidth));
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return (
    <div
      ref={follow}
      className="[&_.trace:hover_.band]:[fill-opacity:0.25] [&_svg]:h-auto [&_svg]:w-full [&_svg:has(.trace:hover)_.trace:not(:hover)]:opacity-25"
      // lineChart escapes all text.
      dangerouslySetInnerHTML={{ __html: draw(width) }}
    />
  );
}
