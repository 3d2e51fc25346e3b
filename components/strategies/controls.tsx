"use client";

import { FittedChart } from "@/components/findings/fitted-chart";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { Pager } from "@/components/ui/pager";
import { SaveChart } from "@/components/ui/save-chart";
import { Select } from "@/components/ui/select";
import { lineChart, type Plot } from "@/lib/findings/line-chart";
import { STRATEGY_PARAMS } from "@/lib/strategies/params";

function useChooseSetUp() {
  const { go } = useView(STRATEGY_PARAMS.names);
  return (setUp: string) => go({}, { setUp, page: null });
}

export function SetUpChoice({ names, chosen }: { names: [key: string, name: string][]; chosen: string }) {
  const choose = useChooseSetUp();
  const byKey = new Map(names);
  return (
    <Select
      label="Show"
      options={[...byKey.keys()]}
      value={chosen}
      render={(key) => byKey.get(key) ?? key}
      onChange={choose}
    />
  );
}

export function SetUpButton({ setUp, name }: { setUp: string; name: string }) {
  const choose = useChooseSetUp();
  return (
    <button className="link text-left" onClick={() => choose(setUp)}>
      {name}
    </button>
  );
}

export function PlayPager(props: { page: number; size: number; total: number }) {
  const { go } = useView(STRATEGY_PARAMS.names);
  return <Pager things="plays" {...props} onChange={(page) => go({}, { page: page > 1 ? String(page) : null })} />;
}

interface ChartProps {
  plot: Plot;
  /** Ends the name of a saved file. */
  name: string;
  label: string;
  notes: string[];
}

export function StrategyChart({ plot, name, label, notes }: ChartProps) {
  const { slug } = useStudy();
  return (
    <>
      <FittedChart draw={(width) => lineChart([plot], { label, notes, width, theme: "auto" })} />
      <div className="flex justify-end">
        <SaveChart name={`${slug}-${name}`} svg={() => lineChart([plot], { label, notes })} />
      </div>
    </>
  );
}
