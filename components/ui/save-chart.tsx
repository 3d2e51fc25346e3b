"use client";

import { Download } from "lucide-react";
import { ErrorText } from "./notice";
import { send, useAction } from "./request";
import { saveFile } from "./save-file";

/** Within what every browser's canvas can hold. */
const MAX_SIDE = 16_000;
const MAX_PIXELS = 16e6;

/** Drawn from a blob, since the content policy allows no data URL. */
async function toPng(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!png) throw new Error("This browser could not draw the picture. Save it as SVG.");
  return png;
}

/** An SVG that stands alone: it has `xmlns`, `width` and `height`, and takes no colour from the page's styles. */
type Source = { svg: () => string } | { url: string };

/** A URL is fetched before it is saved, so that a refusal is shown and not saved as the file. */
async function svgOf(source: Source): Promise<Blob> {
  return "url" in source ? (await send(source.url)).blob() : new Blob([source.svg()], { type: "image/svg+xml" });
}

/** Saves a chart as `name`.svg or `name`.png. */
export function SaveChart({ name, ...source }: { name: string } & Source) {
  const { run, running, error } = useAction();
  async function save(format: string) {
    const svg = await svgOf(source);
    saveFile(`${name}.${format}`, format === "png" ? await toPng(svg) : svg);
  }
  return (
    <div role="group" aria-label="Save the chart" className="flex flex-wrap items-center gap-1.5">
      {["svg", "png"].map((format) => (
        <button
          key={format}
          type="button"
          className="button"
          aria-disabled={running}
          onClick={() => run(() => save(format))}
        >
          <Download /> {format.toUpperCase()}
        </button>
      ))}
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
