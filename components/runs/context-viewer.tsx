"use client";

import { Check, ChevronDown, ChevronUp, Crosshair, Download } from "lucide-react";
import { Fragment, memo, useEffect, useMemo, useRef, useState } from "react";
import { ErrorText, Notice } from "@/components/ui/notice";
import { getJson } from "@/components/ui/request";
import { messageOf } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { displayLine, displayText } from "@/lib/core/text";
import { foldedRange, joinFiller, PIECE_CHARS, shownAtFirst } from "@/lib/runs/viewer/fold";
import type { Fate, Part, ShownContext, TrialContext } from "@/lib/runs/viewer/types";

type MarkedKind = Exclude<Part["kind"], "filler">;

const LANES: MarkedKind[] = ["rule", "needle", "gold", "distractor", "question"];

const KINDS: Record<MarkedKind, { name: string; tick: string; block: string }> = {
  rule: { name: "Rule", tick: "bg-pass", block: "border-pass bg-pass-wash" },
  needle: { name: "Needle", tick: "bg-accent", block: "border-accent bg-accent-wash" },
  gold: { name: "Expected answer", tick: "bg-accent", block: "border-accent bg-accent-wash" },
  distractor: { name: "Distractor", tick: "bg-warn", block: "border-dashed border-warn bg-warn-wash" },
  question: { name: "Question", tick: "bg-ink", block: "border-ink bg-hover" },
};

/** Such as "Needle: hop 2 of 3, 48% in". */
function partTitle(kind: MarkedKind, { label, start }: Part, length: number): string {
  const { name } = KINDS[kind];
  const detail = label.toLowerCase() === name.toLowerCase() ? "" : `: ${label}`;
  return `${name}${detail}, ${Math.floor((start / length) * 100)}% in`;
}

const BAR = "my-1 flex flex-wrap items-center justify-center gap-x-2 rounded-md bg-wash font-sans text-xs text-muted";
const BUTTON = "button button-quiet h-6";

/** One stretch of the prompt. What is folded is not in the page, so the prompt's size costs the browser nothing. */
const FoldedText = memo(function FoldedText({ text, part }: { text: string; part: Part }) {
  const first = shownAtFirst(part.kind);
  const [shown, setShown] = useState(first);
  const folded = foldedRange(text, part, shown);
  const opened = shown.head > first.head || shown.tail > first.tail;
  const unfold = (end: "head" | "tail") => () => setShown({ ...shown, [end]: shown[end] + PIECE_CHARS });
  return (
    <>
      <span>{displayText(text.slice(part.start, folded?.from ?? part.end))}</span>
      {(folded || opened) && (
        <span className={`${BAR} select-none`}>
          {folded && <span className="tabular-nums">{plural(folded.to - folded.from, "character")} folded</span>}
          {/* One button serves to the last piece and then folds, so the keyboard's focus is never dropped. */}
          <button className={BUTTON} onClick={folded ? unfold("head") : () => setShown(first)}>
            {folded && <ChevronDown />}
            {folded ? "Unfold" : "Fold again"}
          </button>
          {folded && folded.to - folded.from > 2 * PIECE_CHARS && (
            <button className={BUTTON} onClick={unfold("tail")}>
              <ChevronUp /> Unfold the end
            </button>
          )}
          {folded && opened && (
            <button className={BUTTON} onClick={() => setShown(first)}>
              Fold again
            </button>
          )}
        </span>
      )}
      {folded && <span>{displayText(text.slice(folded.to, part.end))}</span>}
    </>
  );
});

/** A new object for each jump, so that a second jump to the same part scrolls again. */
interface Jump {
  part: Part;
}

/** Leaves a few lines in sight above the part that was jumped to. */
const LEAD_PIXELS = 96;

function ContextText({ text, parts, jump }: { text: string; parts: Part[]; jump: Jump | null }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const target = box.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (!jump || !target) return;
    box.current?.scrollTo({ top: target.offsetTop - LEAD_PIXELS });
    box.current?.scrollIntoView({ block: "nearest" });
  }, [jump]);

  return (
    <div
      ref={box}
      role="region"
      aria-label="Text of the context"
      tabIndex={0}
      className="untrusted relative max-h-[min(32rem,60vh)] overflow-auto rounded-lg border p-3 text-xs"
    >
      {parts.map((part) =>
        part.kind === "filler" ? (
          <span key={part.start} className="text-muted">
            <FoldedText text={text} part={part} />
          </span>
        ) : (
          <mark
            key={part.start}
            aria-current={part === jump?.part}
            className={`my-1 block rounded-r-md border-l-3 px-2 py-1 text-ink outline-ink aria-[current=true]:outline-2 ${KINDS[part.kind].block}`}
          >
            <span className="block font-sans font-semibold select-none">{partTitle(part.kind, part, text.length)}</span>
            <FoldedText text={text} part={part} />
          </mark>
        ),
      )}
    </div>
  );
}

interface Props {
  parts: Part[];
  length: number;
  current: Part | null;
  onChoose: (part: Part) => void;
  onStep: (kind: MarkedKind) => void;
}

const TICK_WIDTH = "4px";

/** A named lane for each kind, so that the legend is the map itself. The names step through their lanes by keyboard. */
function ContextMap({ parts, length, current, onChoose, onStep }: Props) {
  const lanes = LANES.map((kind) => ({ kind, marks: parts.filter((part) => part.kind === kind) }));
  const share = (characters: number) => `${(characters / length) * 100}%`;
  if (lanes.every(({ marks }) => marks.length === 0)) return null;
  return (
    <div role="group" aria-label="Map of the context" className="grid grid-cols-[auto_1fr] items-center gap-x-2">
      {lanes.map(
        ({ kind, marks }) =>
          marks.length > 0 && (
            <Fragment key={kind}>
              <button className="button button-quiet h-6 text-xs" title="Go to the next" onClick={() => onStep(kind)}>
                <span aria-hidden className={`size-2 rounded-xs ${KINDS[kind].tick}`} />
                {KINDS[kind].name} {marks.length > 1 && <span className="tabular-nums">× {marks.length}</span>}
              </button>
              <div className="relative h-4 rounded-xs bg-hover">
                {marks.map((part) => (
                  <button
                    key={part.start}
                    tabIndex={-1}
                    title={partTitle(kind, part, length)}
                    aria-label={partTitle(kind, part, length)}
                    aria-current={part === current}
                    className={`absolute inset-y-0 rounded-xs outline-offset-1 outline-ink after:absolute after:-inset-1 aria-[current=true]:z-10 aria-[current=true]:outline-2 ${KINDS[kind].tick}`}
                    style={{
                      left: `min(${share(part.start)}, 100% - ${TICK_WIDTH})`,
                      width: `max(${share(part.end - part.start)}, ${TICK_WIDTH})`,
                    }}
                    onClick={() => onChoose(part)}
                  />
                ))}
              </div>
            </Fragment>
          ),
      )}
      <div className="col-start-2 flex justify-between text-xs text-muted">
        <span>Start</span>
        <span>50% of the characters</span>
        <span>End</span>
      </div>
    </div>
  );
}

function sizeOf({ tokens, tokenizer, characters }: ShownContext): string {
  const size = plural(characters, "character");
  return tokens === null ? size : `${plural(tokens, "token")} (${tokenizer ?? "as logged"}) · ${size}`;
}

function FateOfFact({ fate: { kept, sentence, lostIn } }: { fate: Fate }) {
  return (
    <div className={`space-y-2 rounded-r-md border-l-3 bg-wash px-3 py-2 ${kept ? "border-accent" : "border-fail"}`}>
      <p className="font-medium">{sentence}</p>
      {lostIn !== undefined && (
        <p
          role="region"
          aria-label="What the model wrote"
          tabIndex={0}
          className="untrusted max-h-48 overflow-auto text-xs"
        >
          {displayText(lostIn)}
        </p>
      )}
    </div>
  );
}

function ContextViewer({ context, url }: { context: ShownContext; url: string }) {
  const { status, message, notes, fate, text, segments } = context;
  const parts = useMemo(() => joinFiller(segments), [segments]);
  const [jump, setJump] = useState<Jump | null>(null);
  const current = jump?.part ?? null;
  const ofKind = (kind: MarkedKind) => parts.filter((part) => part.kind === kind);
  const step = (kind: MarkedKind) => {
    const lane = ofKind(kind);
    const part = lane[(lane.findIndex((each) => each === current) + 1) % lane.length];
    if (part) setJump({ part });
  };
  const sought = (["needle", "gold"] as const).find((kind) => ofKind(kind).length > 0);

  return (
    <>
      {fate && <FateOfFact fate={fate} />}
      {status === "partial" || status === "unverified" ? (
        <Notice>{message}</Notice>
      ) : (
        <p className="flex gap-1.5 text-muted">
          {status === "verified" && <Check className="mt-0.5 text-pass" />}
          {message}
        </p>
      )}
      {notes.length > 0 && <p className="text-muted">{notes.join(" ")}</p>}
      <ContextMap
        parts={parts}
        length={text.length}
        current={current}
        onChoose={(part) => setJump({ part })}
        onStep={step}
      />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        {sought && (
          <button className="button" onClick={() => step(sought)}>
            <Crosshair /> Jump to the {KINDS[sought].name.toLowerCase()}
          </button>
        )}
        <span aria-live="polite" className="text-muted tabular-nums">
          {current && current.kind !== "filler" && (
            <>
              {ofKind(current.kind).indexOf(current) + 1} of {ofKind(current.kind).length}
              <span className="sr-only">. {partTitle(current.kind, current, text.length)}</span>
            </>
          )}
        </span>
        <span className="text-muted tabular-nums sm:ml-auto">{sizeOf(context)}</span>
        <a href={`${url}?format=text`} download className="button">
          <Download /> Download text
        </a>
      </div>
      <ContextText text={text} parts={parts} jump={jump} />
    </>
  );
}

/** A reader who steps quickly through answers asks the server to rebuild none of their prompts. */
const SETTLE_MS = 200;

/** In characters. A longer logged prompt waits for the reader to ask. */
const LOADED_UNASKED = 800_000;

type Load = { context: TrialContext } | { failure: string } | null;

/** Asks for the prompt once the answer is on screen. No cache holds it, since one prompt can be megabytes. */
export function LoadedContext({ url, characters = 0 }: { url: string; characters?: number }) {
  const [wanted, setWanted] = useState(characters <= LOADED_UNASKED);
  const [load, setLoad] = useState<Load>(null);
  useEffect(() => {
    if (load || !wanted) return;
    const leaving = new AbortController();
    const timer = setTimeout(() => {
      getJson<TrialContext>(url, { signal: leaving.signal }).then(
        (context) => setLoad({ context }),
        (error: unknown) => leaving.signal.aborted || setLoad({ failure: messageOf(error) }),
      );
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [url, load, wanted]);

  if (!wanted) {
    return (
      <button className="button" onClick={() => setWanted(true)}>
        Open the prompt, of about {(characters / 1e6).toFixed(1)} million characters
      </button>
    );
  }
  if (!load) return <p className="rounded-lg border bg-wash p-4 text-muted">Loading the context…</p>;
  if ("failure" in load) {
    return (
      <>
        <ErrorText>The context did not load. {load.failure}</ErrorText>
        <button className="button" onClick={() => setLoad(null)}>
          Try again
        </button>
      </>
    );
  }
  const { context } = load;
  return "text" in context ? (
    <ContextViewer context={context} url={url} />
  ) : (
    <Notice>{displayLine(context.message)}</Notice>
  );
}
