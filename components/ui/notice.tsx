import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { displayLine } from "@/lib/core/text";

export function Notice({ children }: { children: ReactNode }) {
  return (
    <p role="status" className="flex gap-2 rounded-md bg-warn-wash px-2.5 py-1 text-warn">
      <TriangleAlert className="mt-0.5" />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </p>
  );
}

export function Notices({ texts }: { texts: string[] }) {
  return texts.map((text) => <Notice key={text}>{displayLine(text)}</Notice>);
}

export function ErrorText({ children }: { children: ReactNode }) {
  return children ? (
    <p role="alert" className="rounded-md bg-fail-wash px-2.5 py-1 wrap-anywhere text-fail">
      {children}
    </p>
  ) : null;
}
