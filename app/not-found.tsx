import type { Metadata } from "next";
import { DeadEnd } from "@/components/access/top-bar";

export const metadata: Metadata = { title: "Not found" };

export default function NotFound() {
  return (
    <DeadEnd title="There is no such study or page">
      A link names a study by its slug. The study may have another slug here, or not be imported yet.
    </DeadEnd>
  );
}
