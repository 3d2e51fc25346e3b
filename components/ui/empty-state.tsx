import type { ReactNode } from "react";

interface Props {
  title: string;
  heading?: "h1" | "h2" | "h3";
  children?: ReactNode;
}

export function EmptyState({ title, heading: Heading = "h2", children }: Props) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-3 px-4 py-16 text-center [&_p]:text-muted">
      <Heading className="text-base font-semibold">{title}</Heading>
      {children}
    </div>
  );
}
