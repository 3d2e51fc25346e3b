import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { useStudy } from "@/components/studies/study-context";
import type { Shortcut } from "@/components/ui/shortcuts";
import { readDraft, writeDraft } from "@/components/ui/use-draft";
import { messageOf } from "@/lib/core/errors";

/** Is given the write that settles an item. It fails if the write does. */
export type AfterSaving = (id: string, write: Promise<unknown>) => Promise<void>;

/**
 * The item being read. It stays when someone else takes it off the list, so that nothing moves under the reader. When
 * `listKey` says that this is another list, or the reader comes back, it is the one that they last chose in a list of
 * this `name`, or else `start`.
 */
export function useSelection<Item extends { id: string }>(
  name: string,
  items: Item[],
  listKey: string,
  start = items[0],
) {
  const draft = `${useStudy().slug} selected in ${name}`;
  const first = start && { item: start, index: items.indexOf(start), listKey };
  const [chosen, setChosen] = useState(first);
  const [failure, setFailure] = useState<{ id: string; message: string } | null>(null);
  if (chosen ? chosen.listKey !== listKey : first) setChosen(first);

  function select(index: number) {
    const item = items[index];
    if (!item) return;
    setChosen({ item, index, listKey });
    writeDraft(draft, item.id);
  }

  const resume = useEffectEvent(() => select(items.findIndex(({ id }) => id === readDraft(draft))));
  // eslint-disable-next-line react-hooks/set-state-in-effect -- the server cannot know the draft, so it is read after hydration
  useLayoutEffect(() => resume(), [listKey]);

  const listedAt = items.findIndex((item) => item.id === chosen?.item.id);
  const index = listedAt >= 0 ? listedAt : Math.min(chosen?.index ?? 0, items.length);
  const next = () => select(listedAt >= 0 ? index + 1 : Math.min(index, items.length - 1));

  const now = useRef({ id: chosen?.item.id, next });
  useLayoutEffect(() => {
    now.current = { id: chosen?.item.id, next };
  });

  /** Moves on once an item is saved, unless the reader has moved meanwhile: their next key is for what they see. */
  const afterSaving: AfterSaving = async (id, write) => {
    setFailure((last) => (last?.id === id ? null : last));
    try {
      await write;
    } catch (error) {
      if (now.current.id !== id) setFailure({ id, message: messageOf(error) });
      throw error;
    }
    if (now.current.id === id) now.current.next();
  };

  const keys: Shortcut[] = [
    { key: "j", does: "Next", run: next, repeats: true },
    { key: "k", does: "Previous", run: () => select(index - 1), repeats: true },
  ];
  return { selected: chosen?.item, select, afterSaving, failure, keys };
}
