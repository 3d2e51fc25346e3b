"use client";

import { useRouter } from "next/navigation";
import { type ComponentProps, useOptimistic, useTransition } from "react";
import { Sawtooth } from "@/components/transcripts/sawtooth";
import { LoadingBar } from "@/components/ui/loading-bar";
import { playLink, type PlayView } from "@/lib/core/links";

const MARK_NAMES = { failure: "Wrong answer", auto: "Compaction past a size", manual: "Compaction between stages" };

interface Props extends Pick<ComponentProps<typeof Sawtooth>, "lanes" | "rules"> {
  study: string;
  playKey: string;
  view: PlayView;
  turns: number;
}

/** The sawtooth of an episode, on which choosing a turn puts it in the URL. */
export function TurnChart({ study, playKey, view, turns, lanes, rules }: Props) {
  const router = useRouter();
  const [turn, expect] = useOptimistic(view.turn);
  const [pending, startLoading] = useTransition();
  const go = (wanted: number) =>
    startLoading(() => {
      const within = Math.min(turns, Math.max(1, wanted));
      expect(within);
      router.push(playLink(study, playKey, { ...view, turn: within }), { scroll: false });
    });
  return (
    <>
      {pending && <LoadingBar />}
      <Sawtooth
        step="Turn"
        lanes={lanes}
        rules={rules}
        markNames={MARK_NAMES}
        chosen={lanes[0].points.find(({ x }) => x === turn)}
        onChoose={go}
        onStep={(by) => go((turn ?? 0) + by)}
      />
    </>
  );
}
